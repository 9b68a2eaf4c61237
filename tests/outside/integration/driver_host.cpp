// Gives the C driver each line of cases.txt, one after another on one engine and then on the other
// bus, and prints what comes of it.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>
#include <vector>

#include "driver_buses.h"

struct Case {
    my_ants_parameters parameters;
    uint32_t iterations, size;
    // The metric of coordinates, or whether a matrix of distances is asymmetric.
    uint32_t kind;
    std::vector<int32_t> numbers;
};

#if !MY_ANTS_SOLVES_TOURS
static my_ants_error load(my_ants_engine *engine, const Case &c)
{
    const int32_t *flows = c.numbers.data();
    return my_ants_load_assignment(engine, &c.parameters, c.size, flows, flows + c.size * c.size);
}
#elif defined MY_ANTS_POINTS_TABLE
static my_ants_error load(my_ants_engine *engine, const Case &c)
{
    std::vector<my_ants_point> cities;
    for (uint32_t k = 0; k < c.size; k++) cities.push_back({c.numbers[2 * k], c.numbers[2 * k + 1]});
    return my_ants_load_tour(engine, &c.parameters, c.size, cities.data(), c.kind);
}
#else
// The tables by the words of the header, which this puts to the test.
static my_ants_error load(my_ants_engine *engine, const Case &c)
{
    using Row = std::vector<uint32_t>;
    if (my_ants_error error = my_ants_begin_tour(engine, &c.parameters, c.size, c.kind)) return error;
    auto distance = [&](uint32_t from, uint32_t to) { return uint32_t(c.numbers[from * c.size + to]); };
    auto fill = [&](uint32_t table, uint32_t row, const Row &entries) {
        return my_ants_fill_table(engine, table, row, entries.data(), entries.size());
    };
    REQUIRE(fill(MY_ANTS_SOLUTIONS_TABLE, 0, {0}) == MY_ANTS_ERROR_PARAMETER);
    REQUIRE(fill(MY_ANTS_LENGTHS_TABLE, MY_ANTS_LENGTHS_ROWS - 1, {0, 0}) == MY_ANTS_ERROR_PARAMETER);
    REQUIRE(fill(MY_ANTS_LENGTHS_TABLE, 0, {1u << MY_ANTS_ENTRY_BITS}) == MY_ANTS_ERROR_ENTRY);
    for (uint32_t city = 0; city < c.size; city++) {
        Row others, neighbours, pages, pairs;
        for (uint32_t to = 0; to < c.size; to++) if (to != city) others.push_back(to);
        auto is_nearer = [&](uint32_t a, uint32_t b) { return distance(city, a) < distance(city, b); };
        std::stable_sort(others.begin(), others.end(), is_nearer);
        double nearest = 0;
        for (uint32_t to : others) if (nearest == 0) nearest = distance(city, to);
        for (uint32_t k = 0; k < MY_ANTS_NEIGHBOURS_COLUMNS; k++) {
            uint32_t to = k < others.size() ? others[k] : city, length = distance(city, to);
            double share = std::pow(length == 0 ? 1 : nearest / length, MY_ANTS_DEFAULT_BETA);
            uint32_t eta = to == city ? 1 : std::max(1L, std::lround(((1 << MY_ANTS_ETA_BITS) - 1) * share));
            neighbours.push_back(eta << MY_ANTS_ITEM_BITS | to);
            REQUIRE(!fill(MY_ANTS_LENGTHS_TABLE, k << MY_ANTS_ITEM_BITS | city, {length}));
        }
        REQUIRE(!fill(MY_ANTS_NEIGHBOURS_TABLE, city, neighbours));
        for (uint32_t k = MY_ANTS_NEIGHBOURS_COLUMNS; k < others.size(); k++) {
            if (pages.size() < MY_ANTS_DEPTH) pages.push_back(others[k]);
        }
        while (pages.empty() || pages.size() % MY_ANTS_PAGES_COLUMNS != 0) pages.push_back(city);
        REQUIRE(!fill(MY_ANTS_PAGES_TABLE, city * MY_ANTS_PAGES_PER_CITY, pages));
        for (uint32_t low = 0; low <= city; low++) {
            pairs.push_back(distance(city, low));
            if (MY_ANTS_ASYMMETRIC) pairs.push_back(distance(low, city));
        }
        REQUIRE(!fill(MY_ANTS_DISTANCES_TABLE, city * (city + 1) / 2 << MY_ANTS_ASYMMETRIC, pairs));
    }
    return MY_ANTS_OK;
}
#endif

static void solve(my_ants_engine *engine, const Master &master, const Case &c)
{
    if (my_ants_error error = load(engine, c)) {
        const char *cause = error == MY_ANTS_ERROR_SIZE    ? "size"
                            : error == MY_ANTS_ERROR_ENTRY ? "entry"
                            : error == MY_ANTS_ERROR_COST  ? "cost"
                                                           : "other";
        std::cout << "refused: " << cause << "\n";
        return;
    }
    my_ants_result result, again;
    std::vector<uint32_t> solution(c.size);
    REQUIRE(my_ants_read_result(engine, &result, solution.data()) == MY_ANTS_ERROR_NO_SOLUTION);
    my_ants_limits limits = {};
    for (uint32_t iterations : {1u, c.iterations}) {
        limits.iterations = iterations;
        REQUIRE(!my_ants_run(engine, &limits) && master.irq);
        REQUIRE(!my_ants_read_result(engine, &result, solution.data()) && !master.irq);
    }
    std::cout << result.cost << " " << result.signature << " " << result.iterations;
    for (uint32_t item : solution) std::cout << " " << item;
    std::cout << "\n";

    // The limits are looked at before an iteration, so these runs make none.
    limits.has_target = true;
    for (int64_t below : {0, 1}) {
        limits.target = result.cost - below;
        REQUIRE(!my_ants_run(engine, &limits) && !my_ants_read_result(engine, &again, solution.data()));
        REQUIRE(((again.status & MY_ANTS_STATUS_TARGET) == 0) == below);
    }

    // The next load finds the engine busy.
    limits = {};
    REQUIRE(!my_ants_start(engine, &limits));
    REQUIRE(my_ants_start(engine, &limits) == MY_ANTS_ERROR_BUSY);
    REQUIRE(my_ants_read_result(engine, &again, solution.data()) == MY_ANTS_ERROR_BUSY);
}

int main()
{
    top = new Vdriver_top;
    Master masters[] = {{axi, top->aclk, top->axi_irq}, {wishbone, top->wb_clk_i, top->wb_irq}};
    for (Master &master : masters) {
        bus_clock = &master.clock;
        top->rst = 1, tick(), top->rst = 0;
        REQUIRE(master.access(true, MY_ANTS_MAGIC, 0, 0xf).refused);
        REQUIRE(master.access(true, MY_ANTS_ANTS, 2, 0x7).refused);
        REQUIRE(master.access(false, 0x100 + MY_ANTS_ANTS, 0, 0xf).refused);
        REQUIRE(Master::read(&master, MY_ANTS_ANTS) == 1);

        my_ants_engine engine;
        uint32_t memory[2] = {MY_ANTS_MAGIC_VALUE, MY_ANTS_BUILD_ID_VALUE};
        REQUIRE(!my_ants_open(&engine, my_ants_mapped(uintptr_t(memory))));
        memory[1]++;
        REQUIRE(my_ants_open(&engine, my_ants_mapped(uintptr_t(memory))) == MY_ANTS_ERROR_ENGINE);
        REQUIRE(!my_ants_open(&engine, {Master::read, Master::write, &master}));
        my_ants_limits limits = {};
        REQUIRE(my_ants_start(&engine, &limits) == MY_ANTS_ERROR_NOT_LOADED);

        std::ifstream cases("cases.txt");
        for (std::string line; std::getline(cases, line);) {
            std::istringstream words(line);
            uint64_t seed;
            words >> seed;
            Case c = {my_ants_defaults(seed)};
            words >> c.parameters.ants >> c.iterations >> c.size >> c.kind;
            for (int32_t number; words >> number;) c.numbers.push_back(number);
            solve(&engine, master, c);
        }
    }
}
