typedef struct {
    int32_t x, y;
} paco_point;

/* Ends any run, and loads the closed tour through cities. metric is one of PACO_METRIC_*.
 * Coordinates may be negative; in each direction they must span less than 2 ^ PACO_POINTS_BITS. The
 * driver keeps no pointer to them. */
paco_error paco_load_tour(paco_engine *engine, const paco_parameters *parameters, uint32_t size,
                          const paco_point *cities, uint32_t metric);
