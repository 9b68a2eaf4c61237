paco_error paco_begin_tour(paco_engine *engine, const paco_parameters *parameters, uint32_t size,
                           bool directed)
{
    paco_error error = check_settings(parameters, size);
    if (error != PACO_OK) return error;
    if (directed && !PACO_ASYMMETRIC) return PACO_ERROR_ASYMMETRIC;
    begin_load(engine, parameters, size, directed);
    return PACO_OK;
}

paco_error paco_fill_table(paco_engine *engine, uint32_t table, uint32_t first_row,
                           const uint32_t *entries, uint32_t count)
{
#define SHAPE(NAME) {PACO_##NAME##_TABLE, PACO_##NAME##_ROWS, PACO_##NAME##_COLUMNS, PACO_##NAME##_BITS}
    static const struct shape {
        uint32_t table, rows, columns, bits;
    } shapes[] = {SHAPE(NEIGHBOURS), SHAPE(LENGTHS), SHAPE(PAGES), SHAPE(DISTANCES)};

    paco_error error = check_idle(engine);
    if (error != PACO_OK) return error;
    const struct shape *shape = shapes, *end = shapes + sizeof shapes / sizeof *shapes;
    while (shape < end && shape->table != table) shape++;
    if (shape == end || count % shape->columns != 0) return PACO_ERROR_PARAMETER;
    if (first_row >= shape->rows || count / shape->columns > shape->rows - first_row) {
        return PACO_ERROR_PARAMETER;
    }
    for (uint32_t k = 0; k < count; k++) {
        if ((uint64_t)entries[k] >> shape->bits != 0) return PACO_ERROR_ENTRY;
    }
    move_window(engine, table, first_row);
    for (uint32_t k = 0; k < count; k++) set(engine, PACO_TABLE_DATA, entries[k]);
    return PACO_OK;
}
