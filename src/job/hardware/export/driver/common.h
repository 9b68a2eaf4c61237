/* A driver for this build of the engine, in C99. It allocates nothing and keeps no globals.
 *
 * Open the engine once. Then, as often as you like: load an instance, run it, read the result.
 * With the same instance, parameters and seed, the result is that of `paco sim`. */

#ifndef PACO_DRIVER_H
#define PACO_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#include "paco.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A load that fails changes nothing: the instance before it stays. */
typedef enum {
    PACO_OK = 0,
    PACO_ERROR_ENGINE,      /* The bus does not lead to this build of the engine. */
    PACO_ERROR_PARAMETER,   /* A parameter is out of range, or needs logic that the build lacks. */
    PACO_ERROR_SIZE,        /* The size is 0, or above PACO_MAX_SIZE. */
    PACO_ERROR_ENTRY,       /* An entry or a coordinate would overflow PACO_ENTRY_BITS. */
    PACO_ERROR_COST,        /* A solution's cost could overflow PACO_COST_BITS. */
    PACO_ERROR_ASYMMETRIC,  /* The instance needs an engine built with asymmetric=true. */
    PACO_ERROR_NOT_LOADED,  /* No instance is loaded, or the engine has been reset since. */
    PACO_ERROR_BUSY,        /* A run is under way. */
    PACO_ERROR_NO_SOLUTION, /* No iteration has ended yet. */
    PACO_ERROR_FAULT        /* The engine's tables are not those of an instance. Load it again. */
} paco_error;

/* How the driver reaches the 32-bit register at a byte offset. */
typedef struct {
    uint32_t (*read)(void *context, uint32_t offset);
    void (*write)(void *context, uint32_t offset, uint32_t value);
    void *context;
} paco_bus;

/* One engine. Its fields are the driver's. */
typedef struct {
    paco_bus bus;
    uint32_t size;
    /* The instance's cost is the engine's, divided by factor, plus offset. */
    uint32_t factor;
    int64_t offset;
    /* The instance's city or location for each of the engine's items. */
    uint16_t items[PACO_MAX_SIZE];
} paco_engine;

/* What decides a result, beside the instance and the build. `paco list` explains them. */
typedef struct {
    uint64_t seed;
    uint32_t ants;
    uint32_t q0; /* Greedy choices in 1,024. */
    uint32_t restart;
#if PACO_HAS_TABU
    uint32_t swaps; /* An ant's swaps for each facility. */
    double tenure;  /* The longest ban in swaps for each facility. */
#endif
} paco_parameters;

/* A run ends at the first of these. All zeros are a run that only paco_pause ends. */
typedef struct {
    uint32_t iterations; /* Since the load, so a higher number continues a run. */
    uint32_t stagnation; /* Iterations without a better solution. */
    uint64_t cycles;     /* Since this start. */
    bool has_target;
    int64_t target; /* A cost that is good enough. */
} paco_limits;

typedef struct {
    int64_t cost; /* In the instance's own numbers. */
    uint32_t iterations;
    uint32_t signature; /* Of every decision; `paco sim` prints the same. */
    uint64_t cycles;    /* Of the last run. */
    uint32_t status;    /* Its PACO_STATUS_ bits say which limit ended that. */
} paco_result;

/* The bus of an engine that is mapped, uncached, at this address. */
paco_bus paco_mapped(uintptr_t base);

/* Makes sure that the bus leads to this build. A run goes on until the next load. */
paco_error paco_open(paco_engine *engine, paco_bus bus);

/* The parameters that paco uses unless it is told otherwise. */
paco_parameters paco_defaults(uint64_t seed);

@LOAD@

/* Starts a run and returns. It ends with the interrupt, and paco_is_busy turns false. */
paco_error paco_start(paco_engine *engine, const paco_limits *limits);

bool paco_is_busy(const paco_engine *engine);

/* Ends a run after its present iteration, and waits for that. */
void paco_pause(paco_engine *engine);

/* Starts a run, and polls until it has ended. */
paco_error paco_run(paco_engine *engine, const paco_limits *limits);

/* Clears the interrupt, and fetches the best solution so far into as many elements as the instance
 * has: each facility's location, or the cities in order from city 0. All count from 0. */
paco_error paco_read_result(paco_engine *engine, paco_result *result, uint32_t *solution);

#ifdef __cplusplus
}
#endif

#endif
