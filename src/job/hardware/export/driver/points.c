static uint64_t square(paco_point from, paco_point to)
{
    int64_t x = (int64_t)from.x - to.x, y = (int64_t)from.y - to.y;
    return (uint64_t)(x * x + y * y);
}

/* The length of an edge as TSPLIB defines it, in whole numbers throughout. */
static uint64_t length(paco_point from, paco_point to, uint32_t metric)
{
    uint64_t squared = square(from, to), root = 0;
    if (metric == PACO_METRIC_ATT) squared = (squared + 9) / 10;
    for (uint64_t bit = (uint64_t)1 << PACO_POINTS_BITS; bit > 0; bit /= 2) {
        if ((root + bit) * (root + bit) <= squared) root += bit;
    }
    return root + (squared - root * root > (metric == PACO_METRIC_EUC_2D ? root : 0));
}

/* Numbers the cities along a nearest-neighbour path from city 0, as paco does. An ant with no free
 * neighbour goes by number, so the search is up to twice as fast if near numbers are near cities. */
static void renumber(uint16_t *order, uint32_t size, const paco_point *cities)
{
    for (uint32_t step = 1; step < size; step++) {
        uint32_t nearest = step;
        uint64_t shortest = UINT64_MAX;
        for (uint32_t at = step; at < size; at++) {
            uint64_t squared = square(cities[order[step - 1]], cities[order[at]]);
            if (squared < shortest || (squared == shortest && order[at] < order[nearest])) {
                shortest = squared;
                nearest = at;
            }
        }
        uint16_t city = order[nearest];
        order[nearest] = order[step];
        order[step] = city;
    }
}

paco_error paco_load_tour(paco_engine *engine, const paco_parameters *parameters, uint32_t size,
                          const paco_point *cities, uint32_t metric)
{
    paco_error error = check_settings(parameters, size);
    if (error != PACO_OK) return error;
    if (metric > PACO_METRIC_ATT) return PACO_ERROR_PARAMETER;

    paco_point low = cities[0], high = cities[0];
    for (uint32_t city = 1; city < size; city++) {
        if (cities[city].x < low.x) low.x = cities[city].x;
        if (cities[city].y < low.y) low.y = cities[city].y;
        if (cities[city].x > high.x) high.x = cities[city].x;
        if (cities[city].y > high.y) high.y = cities[city].y;
    }
    int64_t spans = ((int64_t)high.x - low.x) | ((int64_t)high.y - low.y);
    if (spans >> PACO_POINTS_BITS != 0) return PACO_ERROR_ENTRY;
    if (size * length(low, high, metric) >= COST_LIMIT) return PACO_ERROR_COST;

    begin_load(engine, parameters, size, false);
    renumber(engine->items, size, cities);
    set(engine, PACO_METRIC, metric);
    move_window(engine, PACO_POINTS_TABLE, 0);
    for (uint32_t item = 0; item < size; item++) {
        paco_point city = cities[engine->items[item]];
        set(engine, PACO_TABLE_DATA, (uint32_t)(city.x - low.x));
        set(engine, PACO_TABLE_DATA, (uint32_t)(city.y - low.y));
    }
    return PACO_OK;
}
