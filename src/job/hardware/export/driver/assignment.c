/* A matrix as the engine gets it. No change alters which of two assignments is the better, and
 * each is made when paco makes it, so that the results are the same. */
typedef struct {
    const int32_t *given;
    uint32_t size;
    int32_t lowest;      /* It is subtracted, so that no entry is negative. */
    bool is_symmetric;
    bool has_constant_diagonal;
    bool drops_diagonal;
    bool is_folded;      /* Its transpose is added, which doubles every cost. */
} matrix;

static matrix inspect(const int32_t *given, uint32_t size)
{
    matrix m = {given, size, 0, true, true, false, false};
    for (uint32_t i = 0; i < size; i++) {
        if (given[i * size + i] != given[0]) m.has_constant_diagonal = false;
        for (uint32_t j = 0; j < size; j++) {
            if (given[i * size + j] < m.lowest) m.lowest = given[i * size + j];
            if (given[i * size + j] != given[j * size + i]) m.is_symmetric = false;
        }
    }
    return m;
}

static uint64_t entry(const matrix *m, uint32_t i, uint32_t j)
{
    if (i == j && m->drops_diagonal) return 0;
    int64_t value = (int64_t)m->given[i * m->size + j] - m->lowest;
    if (m->is_folded) value += (int64_t)m->given[j * m->size + i] - m->lowest;
    return (uint64_t)value;
}

/* The largest of a matrix's entries below some ceiling, how many are as large, and the sum of all. */
typedef struct {
    uint64_t value, count, sum;
} level;

static level largest_below(const matrix *m, uint64_t ceiling)
{
    level top = {0, 0, 0};
    for (uint32_t i = 0; i < m->size; i++) {
        for (uint32_t j = 0; j < m->size; j++) {
            uint64_t value = entry(m, i, j);
            if (value >= ceiling) continue;
            if (value > top.value) top.count = 0, top.value = value;
            top.count += value == top.value;
            top.sum += value;
        }
    }
    return top;
}

static uint64_t largest(const matrix *m)
{
    return largest_below(m, UINT64_MAX).value;
}

/* Whether a cost would stay below limit even if the largest flows met the largest distances. With
 * no room to sort, this takes a pass for each distinct entry, until the rest cannot matter. */
static bool costs_stay_below(const matrix *a, const matrix *b, uint64_t limit)
{
    level flow = largest_below(a, UINT64_MAX), distance = largest_below(b, UINT64_MAX);
    uint64_t room = limit - 1;
    while (distance.value > 0 && flow.sum > room / distance.value) {
        uint64_t pairs = least(flow.count, distance.count);
        if (pairs * flow.value > room / distance.value) return false;
        room -= pairs * flow.value * distance.value;
        flow.sum -= pairs * flow.value;
        flow.count -= pairs;
        distance.count -= pairs;
        if (flow.count == 0) flow = largest_below(a, flow.value);
        if (distance.count == 0) distance = largest_below(b, distance.value);
    }
    return true;
}

/* Folds the one asymmetric matrix, which halves the cycles of an exchange, unless that would keep
 * the instance from an engine of the usual width. */
static bool fold(matrix *a, matrix *b)
{
    uint64_t entries = largest(a) | largest(b), ceiling = (uint64_t)1 << PACO_USUAL_ENTRY_BITS;
    while (ceiling <= entries) ceiling *= 2;
    if (!costs_stay_below(a, b, (uint64_t)1 << (PACO_WIDEST_COST_BITS - 1))) return false;
    matrix *m = a->is_symmetric ? b : a;
    m->is_folded = true;
    m->is_folded = largest(m) < ceiling;
    return m->is_folded;
}

static uint64_t magnitude(int32_t value)
{
    return (uint64_t)(value < 0 ? -(int64_t)value : value);
}

/* Whether every cost in the instance's own numbers fits 64 bits, with room to spare. */
static bool own_costs_fit(uint32_t size, const int32_t *flows, const int32_t *distances)
{
    uint64_t sum = 0, most = 1;
    for (uint32_t cell = 0; cell < size * size; cell++) {
        sum += magnitude(flows[cell]);
        if (magnitude(distances[cell]) > most) most = magnitude(distances[cell]);
    }
    return sum <= (uint64_t)INT64_MAX / 2 / most;
}

static void fill(const paco_engine *engine, uint32_t table, const matrix *m)
{
    for (uint32_t i = 0; i < m->size; i++) {
        move_window(engine, table, i << PACO_ITEM_BITS);
        for (uint32_t j = 0; j < m->size; j++) set(engine, PACO_TABLE_DATA, (uint32_t)entry(m, i, j));
    }
}

paco_error paco_load_assignment(paco_engine *engine, const paco_parameters *parameters,
                                uint32_t size, const int32_t *flows, const int32_t *distances)
{
    paco_error error = check_settings(parameters, size);
    if (error != PACO_OK) return error;

    matrix a = inspect(flows, size), b = inspect(distances, size);
    /* The cells of a tabu search see the diagonals only if they go both ways. If one diagonal is
     * constant, the two add the same to every cost. */
    bool is_constant = a.has_constant_diagonal || b.has_constant_diagonal;
    bool has_diagonals = PACO_HAS_TABU && !is_constant;
    a.drops_diagonal = b.drops_diagonal = PACO_HAS_TABU && is_constant;
    bool is_folded = a.is_symmetric != b.is_symmetric && !has_diagonals && fold(&a, &b);
    bool directed = has_diagonals || !(is_folded || (a.is_symmetric && b.is_symmetric));

    if ((largest(&a) | largest(&b)) >> PACO_ENTRY_BITS != 0) return PACO_ERROR_ENTRY;
    if (!costs_stay_below(&a, &b, COST_LIMIT)) return PACO_ERROR_COST;
    if (!own_costs_fit(size, flows, distances)) return PACO_ERROR_COST;
    if (directed && !PACO_ASYMMETRIC) return PACO_ERROR_ASYMMETRIC;

    begin_load(engine, parameters, size, directed);
    fill(engine, PACO_FLOWS_TABLE, &a);
    fill(engine, PACO_DISTANCES_TABLE, &b);

    /* Any one assignment shows how the engine's costs stand to the instance's. */
    int64_t own = 0;
    uint64_t held = 0;
    for (uint32_t i = 0; i < size; i++) {
        for (uint32_t j = 0; j < size; j++) {
            own += (int64_t)flows[i * size + j] * distances[i * size + j];
            held += entry(&a, i, j) * entry(&b, i, j);
        }
    }
    engine->factor = is_folded ? 2 : 1;
    engine->offset = own - (int64_t)(held / engine->factor);
    return PACO_OK;
}
