// Runs an engine in Verilator with nothing in the loop but the clock.
// Arguments: a file of hexadecimal `address value` writes that ends with a start, the address of
// the signature and, in a build that traces, the waveform. Prints the seconds, cycles and signature.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "Vbench.h"
#if VM_TRACE_FST
#include "verilated_fst_c.h"
using Waveform = VerilatedFstC;
#elif VM_TRACE
#include "verilated_vcd_c.h"
using Waveform = VerilatedVcdC;
#endif

namespace {

VerilatedContext context;
Vbench model{&context};

inline void edge(bool clock) {
  model.clk = clock;
  model.eval();
}

inline void tick() {
  edge(false);
  edge(true);
}

uint32_t access(bool write, uint32_t address, uint32_t value) {
  while (!model.req_ready) tick();
  model.req_write = write;
  model.req_address = address;
  model.req_data = value;
  model.req_valid = 1;
  tick();
  model.req_valid = 0;
  while (!model.rsp_valid) tick();
  return model.rsp_data;
}

}  // namespace

int main(int, char** arguments) {
  model.rst = 1;
  tick();
  model.rst = 0;
  std::FILE* writes = std::fopen(arguments[1], "r");
  for (unsigned address, value; std::fscanf(writes, "%x %x", &address, &value) == 2;) {
    access(true, address, value);
  }

  const auto start = std::chrono::steady_clock::now();
  unsigned long long cycles = 0;
#if VM_TRACE
  Waveform waveform;
  context.traceEverOn(true);
  model.trace(&waveform, 99);
  waveform.open(arguments[3]);
  for (; !model.done; ++cycles) {
    edge(false);
    waveform.dump(static_cast<uint64_t>(10 * cycles));
    edge(true);
    waveform.dump(static_cast<uint64_t>(10 * cycles + 5));
  }
  waveform.close();
#else
  for (; !model.done; ++cycles) tick();
#endif
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::printf("%.9f %llu %u\n", elapsed.count(), cycles, access(false, std::atoi(arguments[2]), 0));
}
