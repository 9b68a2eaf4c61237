/* Ends any run, and loads the assignment whose cost is the sum over all i and j of
 * flows[i * size + j] * distances[location[i] * size + location[j]]. Entries may be negative, and
 * the matrices asymmetric. The driver keeps no pointer to them. */
paco_error paco_load_assignment(paco_engine *engine, const paco_parameters *parameters,
                                uint32_t size, const int32_t *flows, const int32_t *distances);
