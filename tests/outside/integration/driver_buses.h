// Masters for the two buses of driver_top. They idle, stall and drive noise wherever a bus allows.
#include <cstdio>
#include <cstdlib>
#include <random>

#include "Vdriver_top.h"
#include "my_ants_driver.h"

#define REQUIRE(holds) \
    if (!(holds)) std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #holds), std::exit(1)

static Vdriver_top *top;
// Only the core in use is clocked.
static uint8_t *bus_clock;
static std::mt19937 noise(1);

static bool sometimes() { return noise() % 3 == 0; }

static void tick()
{
    static uint64_t cycles;
    REQUIRE(++cycles < 5000000);
    *bus_clock = 0, top->eval();
    *bus_clock = 1, top->eval();
}

struct Answer {
    uint32_t value;
    bool refused;
};

static Answer axi(bool writes, uint32_t offset, uint32_t value, uint8_t strobes)
{
    bool address_due = true, data_due = writes;
    uint8_t &address_valid = writes ? top->s_axi_awvalid : top->s_axi_arvalid;
    for (;;) {
        address_valid = address_due && (address_valid || !sometimes());
        top->s_axi_wvalid = data_due && (top->s_axi_wvalid || !sometimes());
        top->s_axi_awaddr = top->s_axi_awvalid ? offset : noise() & 0xfff;
        top->s_axi_araddr = top->s_axi_arvalid ? offset : noise() & 0xfff;
        top->s_axi_wdata = top->s_axi_wvalid ? value : noise();
        top->s_axi_wstrb = top->s_axi_wvalid ? strobes : noise() & 0xf;
        top->s_axi_bready = !sometimes(), top->s_axi_rready = !sometimes();
        top->eval();
        if (address_valid && (writes ? top->s_axi_awready : top->s_axi_arready)) address_due = false;
        if (top->s_axi_wvalid && top->s_axi_wready) data_due = false;
        bool ends = writes ? top->s_axi_bvalid && top->s_axi_bready
                           : top->s_axi_rvalid && top->s_axi_rready;
        Answer answer = {top->s_axi_rdata, (writes ? top->s_axi_bresp : top->s_axi_rresp) != 0};
        tick();
        if (ends) return answer;
    }
}

// A cycle without a transfer, which must get no answer: `cyc` alone, `stb` alone, or neither.
static void wishbone_idles()
{
    uint32_t which = noise() % 3;
    top->wb_cyc_i = which == 0, top->wb_stb_i = which == 1, top->wb_we_i = noise() & 1;
    top->wb_adr_i = noise() & 0x3f, top->wb_dat_i = noise() & 7, top->wb_sel_i = 0xf;
    top->eval();
    REQUIRE(!top->wb_ack_o && !top->wb_err_o);
    tick();
}

static void wishbone_offers(bool writes, uint32_t offset, uint32_t value, uint8_t strobes)
{
    top->wb_cyc_i = top->wb_stb_i = 1, top->wb_we_i = writes;
    top->wb_adr_i = offset / 4, top->wb_dat_i = value, top->wb_sel_i = strobes;
    top->eval();
}

static Answer wishbone(bool writes, uint32_t offset, uint32_t value, uint8_t strobes)
{
    if (noise() % 8 == 0) {
        // The master gives up on a read, whose answer must not reach the next transfer.
        wishbone_offers(false, MY_ANTS_MAGIC, 0, 0xf);
        for (uint32_t cycles = 1 + noise() % 3; cycles > 0; cycles--) tick();
        wishbone_idles();
    }
    while (sometimes()) wishbone_idles();
    wishbone_offers(writes, offset, value, strobes);
    while (!top->wb_ack_o && !top->wb_err_o) tick();
    REQUIRE(!(top->wb_ack_o && top->wb_err_o));
    Answer answer = {top->wb_dat_o, top->wb_err_o != 0};
    tick();
    top->wb_stb_i = 0;
    return answer;
}

// One of the buses. The driver must make no access that the engine refuses.
struct Master {
    Answer (*access)(bool writes, uint32_t offset, uint32_t value, uint8_t strobes);
    uint8_t &clock;
    const uint8_t &irq;

    static uint32_t read(void *self, uint32_t offset)
    {
        Answer answer = static_cast<Master *>(self)->access(false, offset, noise(), 0xf);
        REQUIRE(!answer.refused);
        return answer.value;
    }

    static void write(void *self, uint32_t offset, uint32_t value)
    {
        REQUIRE(!static_cast<Master *>(self)->access(true, offset, value, 0xf).refused);
    }
};
