/* Ends any run, and begins to load a tour of size cities. Then fill the four tables that paco.h
 * describes. directed says that some edge is longer than its reverse. */
paco_error paco_begin_tour(paco_engine *engine, const paco_parameters *parameters, uint32_t size,
                           bool directed);

/* Writes count entries, which must be whole rows, into a table from first_row on. */
paco_error paco_fill_table(paco_engine *engine, uint32_t table, uint32_t first_row,
                           const uint32_t *entries, uint32_t count);
