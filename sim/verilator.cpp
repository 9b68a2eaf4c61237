// Runs a design in Verilator under the host's commands. README.md has the protocol.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#define getchar_unlocked _getchar_nolock
#else
#include <unistd.h>
#endif

#include "Vharness.h"

namespace {

enum Command : uint32_t { SET, STEP, WAIT, STREAM };
enum Frame : uint32_t { ANSWER, RECORD, HEARTBEAT, FINISHED };
constexpr uint64_t HEARTBEAT_CYCLES = 1 << 14;

// Takes standard output for the frames. Whatever the design prints then joins standard error.
FILE* take_output() {
#ifdef _WIN32
  _setmode(0, _O_BINARY);
  _setmode(1, _O_BINARY);
#endif
  FILE* host = fdopen(dup(1), "wb");
  if (host == nullptr || dup2(2, 1) < 0) {
    std::perror("the harness cannot take standard output");
    std::exit(1);
  }
  return host;
}

class Server {
 public:
  Server() { setvbuf(host, buffer, _IOFBF, sizeof buffer); }

  [[noreturn]] void serve() {
    for (;;) {
      const uint32_t command = receive();
      obey(command >> 24, command & 0xffffff);
    }
  }

 private:
  FILE* host = take_output();
  VerilatedContext context;
  Vharness model{&context};
  const uint32_t* probes = &model.probes[0];
  char buffer[1 << 16];
  uint64_t cycle = 0;
  uint32_t gate_index = 0, gate_count = 0, record_length = 0;
  bool settled = false;

  void obey(uint32_t code, uint32_t index) {
    switch (code) {
      case SET:
        model.inputs[index] = receive();
        settled = false;
        break;
      case STEP:
        for (uint64_t left = receive_long(); left > 0; --left) tick();
        break;
      case WAIT: {
        const uint32_t count = receive();
        const uint64_t value = receive_long();
        const uint64_t limit = receive_long();
        uint64_t waited = 0;
        for (; read(index, count) != value && waited < limit; ++waited) tick();
        send(ANSWER, waited, index, count);
        break;
      }
      case STREAM:
        gate_index = index;
        gate_count = receive();
        record_length = receive();
        break;
      default:
        settle();
        send(FINISHED, cycle, 0, 0);
    }
  }

  uint32_t receive() {
    uint32_t word = 0;
    for (int i = 0; i < 4; ++i) {
      const int byte = getchar_unlocked();
      if (byte == EOF) leave();
      word = word << 8 | byte;
    }
    return word;
  }

  uint64_t receive_long() {
    const uint64_t high = receive();
    return high << 32 | receive();
  }

  void send(Frame kind, uint64_t number, uint32_t first, uint32_t length) {
    const uint32_t head[] = {kind, length, uint32_t(number), uint32_t(number >> 32)};
    fwrite(head, sizeof head, 1, host);
    fwrite(probes + first, sizeof *probes, length, host);
    if (kind >= HEARTBEAT && fflush(host) != 0) leave();
  }

  uint64_t read(uint32_t index, uint32_t count) {
    settle();
    return (count > 1 ? uint64_t(probes[index + 1]) << 32 : 0) | probes[index];
  }

  void tick() {
    settle();
    const uint32_t* gate = probes + gate_index;
    const auto is_set = [](uint32_t word) { return word != 0; };
    if (record_length != 0 && (gate_count == 0 || std::any_of(gate, gate + gate_count, is_set))) {
      send(RECORD, cycle, 0, record_length);
    }
    evaluate(true);
    if (++cycle % HEARTBEAT_CYCLES == 0) send(HEARTBEAT, cycle, 0, 0);
  }

  void settle() {
    if (!settled) evaluate(false);
  }

  void evaluate(bool clock) {
    model.clk = clock;
    model.eval();
    settled = !clock;
    if (context.gotFinish()) leave();
  }

  [[noreturn]] void leave() {
    model.final();
    std::exit(0);
  }
};

}  // namespace

int main() { Server().serve(); }
