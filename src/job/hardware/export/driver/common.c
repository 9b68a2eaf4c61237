#include "paco_driver.h"

/* Every cost that the engine can hold is below this. */
#define COST_LIMIT ((uint64_t)1 << PACO_COST_BITS)

static uint32_t get(const paco_engine *engine, uint32_t offset)
{
    return engine->bus.read(engine->bus.context, offset);
}

static void set(const paco_engine *engine, uint32_t offset, uint32_t value)
{
    engine->bus.write(engine->bus.context, offset, value);
}

static uint64_t get_wide(const paco_engine *engine, uint32_t offset)
{
    uint32_t low = get(engine, offset);
    return (uint64_t)get(engine, offset + 4) << 32 | low;
}

static void set_wide(const paco_engine *engine, uint32_t offset, uint64_t value)
{
    set(engine, offset, (uint32_t)value);
    set(engine, offset + 4, (uint32_t)(value >> 32));
}

static void move_window(const paco_engine *engine, uint32_t table, uint32_t row)
{
    set(engine, PACO_TABLE, table);
    set(engine, PACO_TABLE_ROW, row);
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint32_t read_mapped(void *base, uint32_t offset)
{
    return ((volatile uint32_t *)base)[offset / 4];
}

static void write_mapped(void *base, uint32_t offset, uint32_t value)
{
    ((volatile uint32_t *)base)[offset / 4] = value;
}

paco_bus paco_mapped(uintptr_t base)
{
    paco_bus bus = {read_mapped, write_mapped, (void *)base};
    return bus;
}

paco_error paco_open(paco_engine *engine, paco_bus bus)
{
    engine->bus = bus;
    engine->size = 0;
    if (get(engine, PACO_MAGIC) != PACO_MAGIC_VALUE) return PACO_ERROR_ENGINE;
    return get(engine, PACO_BUILD_ID) == PACO_BUILD_ID_VALUE ? PACO_OK : PACO_ERROR_ENGINE;
}

paco_parameters paco_defaults(uint64_t seed)
{
    paco_parameters parameters;
    parameters.seed = seed;
    parameters.ants = PACO_DEFAULT_ANTS;
    parameters.q0 = PACO_DEFAULT_Q0;
    parameters.restart = PACO_DEFAULT_RESTART;
#if PACO_HAS_TABU
    parameters.swaps = PACO_DEFAULT_SWAPS;
    parameters.tenure = PACO_DEFAULT_TENURE;
#endif
    return parameters;
}

bool paco_is_busy(const paco_engine *engine)
{
    return (get(engine, PACO_STATUS) & PACO_STATUS_BUSY) != 0;
}

void paco_pause(paco_engine *engine)
{
    set(engine, PACO_COMMAND, PACO_COMMAND_PAUSE);
    while (paco_is_busy(engine)) {}
}

/* The engine would refuse these with a bus error, which a processor may turn into a trap. */
static paco_error check_settings(const paco_parameters *parameters, uint32_t size)
{
    if (size < 1 || size > PACO_MAX_SIZE) return PACO_ERROR_SIZE;
    if (parameters->ants < 1 || parameters->ants > PACO_MAX_ANTS) return PACO_ERROR_PARAMETER;
    if (parameters->q0 > PACO_MAX_Q0) return PACO_ERROR_PARAMETER;
    if (parameters->restart > PACO_MAX_RESTART) return PACO_ERROR_PARAMETER;
#if PACO_HAS_TABU
    if (parameters->swaps < 1 || parameters->swaps > PACO_MAX_SWAPS / size) return PACO_ERROR_PARAMETER;
    if (!(parameters->tenure >= 0)) return PACO_ERROR_PARAMETER;
#endif
    return PACO_OK;
}

/* Ends any run, writes the settings, and empties the population. */
static void begin_load(paco_engine *engine, const paco_parameters *parameters, uint32_t size,
                       bool directed)
{
    paco_pause(engine);
    set(engine, PACO_COMMAND, PACO_COMMAND_ACKNOWLEDGE);
    set(engine, PACO_SIZE, size);
    set(engine, PACO_ANTS, parameters->ants);
    set_wide(engine, PACO_SEED_LOW, parameters->seed);
    set(engine, PACO_Q0, parameters->q0);
    set(engine, PACO_RESTART, parameters->restart);
    set(engine, PACO_DIRECTED, directed);
#if PACO_HAS_TABU
    double periods = parameters->tenure * size / PACO_BAN_PERIOD;
    if (periods > PACO_MAX_TENURE) periods = PACO_MAX_TENURE;
    set(engine, PACO_TENURE, periods < 1 ? 1 : (uint32_t)periods);
    set(engine, PACO_SWAPS, parameters->swaps * size);
#endif
    set(engine, PACO_ITERATION, 0);
    set(engine, PACO_STAGNATION, 0);
    set(engine, PACO_SIGNATURE, 0);
    set(engine, PACO_OLDEST, 0);
    set(engine, PACO_STALE, 0);
    set_wide(engine, PACO_RECORD_LOW, 0);
    set(engine, PACO_PRESENT, 0);

    engine->size = size;
    engine->factor = 1;
    engine->offset = 0;
    for (uint32_t item = 0; item < size; item++) engine->items[item] = (uint16_t)item;
}

static paco_error check_idle(const paco_engine *engine)
{
    if (get(engine, PACO_SIZE) != engine->size) return PACO_ERROR_NOT_LOADED;
    return paco_is_busy(engine) ? PACO_ERROR_BUSY : PACO_OK;
}

/* The engine's costs below this one reach the target. */
static uint64_t target_bound(const paco_engine *engine, const paco_limits *limits)
{
    if (!limits->has_target || limits->target < engine->offset) return 0;
    uint64_t above = least((uint64_t)limits->target - (uint64_t)engine->offset, COST_LIMIT);
    return least(above * engine->factor + 1, COST_LIMIT);
}

paco_error paco_start(paco_engine *engine, const paco_limits *limits)
{
    paco_error error = check_idle(engine);
    if (error != PACO_OK) return error;
    uint64_t most_cycles = ((uint64_t)1 << PACO_COUNTER_BITS) - 1;
    set(engine, PACO_ITERATION_LIMIT, limits->iterations ? limits->iterations : UINT32_MAX);
    set(engine, PACO_STAGNATION_LIMIT, limits->stagnation);
    set_wide(engine, PACO_CYCLE_LIMIT_LOW, least(limits->cycles, most_cycles));
    set_wide(engine, PACO_TARGET_LOW, target_bound(engine, limits));
    set(engine, PACO_COMMAND, PACO_COMMAND_START);
    return PACO_OK;
}

paco_error paco_run(paco_engine *engine, const paco_limits *limits)
{
    paco_error error = paco_start(engine, limits);
    if (error != PACO_OK) return error;
    while (paco_is_busy(engine)) {}
    return get(engine, PACO_STATUS) & PACO_STATUS_FAULT ? PACO_ERROR_FAULT : PACO_OK;
}

paco_error paco_read_result(paco_engine *engine, paco_result *result, uint32_t *solution)
{
    paco_error error = check_idle(engine);
    if (error != PACO_OK) return error;
    uint32_t status = get(engine, PACO_STATUS), size = engine->size, first = 0;
    set(engine, PACO_COMMAND, PACO_COMMAND_ACKNOWLEDGE);
    bool has_best = get(engine, PACO_PRESENT) >> PACO_BEST_PLACE & 1;
    /* FAULT outlasts a load, but DONE does not. */
    if (status & PACO_STATUS_FAULT && (has_best || status & PACO_STATUS_DONE)) {
        return PACO_ERROR_FAULT;
    }
    if (!has_best) return PACO_ERROR_NO_SOLUTION;

    /* The engine keeps a tour from the city where its ant began. */
    move_window(engine, PACO_SOLUTIONS_TABLE, PACO_BEST_PLACE * PACO_ROWS_PER_PLACE);
    for (uint32_t position = 0; position < size; position++) {
        uint32_t item = get(engine, PACO_TABLE_DATA);
        if (item >= size) return PACO_ERROR_FAULT;
        if (PACO_SOLVES_TOURS && engine->items[item] == 0) first = position;
    }
    move_window(engine, PACO_SOLUTIONS_TABLE, PACO_BEST_PLACE * PACO_ROWS_PER_PLACE);
    for (uint32_t position = 0; position < size; position++) {
        solution[(position + size - first) % size] = engine->items[get(engine, PACO_TABLE_DATA)];
    }
    result->cost = (int64_t)(get_wide(engine, PACO_BEST_COST_LOW) / engine->factor) + engine->offset;
    result->iterations = get(engine, PACO_ITERATION);
    result->signature = get(engine, PACO_SIGNATURE);
    result->cycles = get_wide(engine, PACO_CYCLES_LOW);
    result->status = status;
    return PACO_OK;
}
