"""Drives paco_axi with cocotbext-axi, knowing only the C header and the load sequence.

Run it in a folder that `paco verilog --bus axi4-lite --testbench` wrote. Each run appends
its result to found.jsonl, which the Rust test compares with the reference's.
"""

import json
import logging
import random
import re
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp

DEFINED = re.findall(r"#define PACO_(\w+) (\d\w*)u\b", Path("paco.h").read_text())
PACO = {name: int(value, 0) for name, value in DEFINED}
LOAD = [
    [int(word, 16) for word in line.split()]
    for line in Path("paco_load.hex").read_text().splitlines()
]


def pauses(seed, chance):
    draws = random.Random(seed)
    while True:
        yield draws.random() < chance


def report(found):
    with open("found.jsonl", "a") as file:
        print(json.dumps(found), file=file)


class Client:
    def __init__(self, dut, idle, back_pressure):
        self.dut = dut
        Clock(dut.aclk, 10, "ns").start()
        logging.getLogger(f"cocotb.{dut._name}.s_axi").setLevel(logging.WARNING)
        bus = AxiLiteBus.from_prefix(dut, "s_axi")
        self.axi = AxiLiteMaster(bus, dut.aclk, dut.aresetn, reset_active_level=False)
        writes, reads = self.axi.write_if, self.axi.read_if
        requests = [writes.aw_channel, writes.w_channel, reads.ar_channel]
        for seed, channel in enumerate(requests):
            channel.set_pause_generator(pauses(seed, idle))
        for seed, channel in enumerate([writes.b_channel, reads.r_channel], 3):
            channel.set_pause_generator(pauses(seed, back_pressure))

    async def reset(self):
        self.dut.aresetn.value = 0
        await ClockCycles(self.dut.aclk, 2)
        self.dut.aresetn.value = 1
        await RisingEdge(self.dut.aclk)

    async def write(self, address, value, length=4):
        return (await self.axi.write(address, value.to_bytes(length, "little"))).resp

    async def set(self, name, value):
        assert await self.write(PACO[name], value) == AxiResp.OKAY

    async def get(self, name):
        reply = await self.axi.read(PACO[name], 4)
        assert reply.resp == AxiResp.OKAY
        return int.from_bytes(reply.data, "little")

    async def load(self):
        """Queues all the writes at once, and reads all the while."""
        writes = [cocotb.start_soon(self.write(*line)) for line in LOAD]
        while not writes[-1].done():
            assert await self.get("MAGIC") == PACO["MAGIC_VALUE"]
        assert all(write.result() == AxiResp.OKAY for write in writes)

    async def collect(self):
        if not self.dut.irq.value:
            await RisingEdge(self.dut.irq)
        done = PACO["STATUS_DONE"] | PACO["STATUS_ITERATIONS"]
        assert await self.get("STATUS") == done
        await self.set("TABLE", PACO["SOLUTIONS_TABLE"])
        await self.set("TABLE_ROW", PACO["BEST_PLACE"] * PACO["ROWS_PER_PLACE"])
        items = [await self.get("TABLE_DATA") for _ in range(await self.get("SIZE"))]
        legend = Path("paco_items.txt").read_text().splitlines()
        found = {
            "solution": [int(legend[item]) for item in items],
            "cost": await self.get("BEST_COST_LOW"),
            "signature": await self.get("SIGNATURE"),
        }
        report(found)
        await self.set("COMMAND", PACO["COMMAND_ACKNOWLEDGE"])
        assert not self.dut.irq.value


@cocotb.test(timeout_time=2, timeout_unit="ms")
@cocotb.parametrize((("idle", "back_pressure"), [(0, 0), (0.7, 0.7)]))
async def run(dut, idle, back_pressure):
    client = Client(dut, idle, back_pressure)
    await client.reset()
    assert await client.get("BUILD_ID") == PACO["BUILD_ID_VALUE"]
    await client.load()
    await client.collect()


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def abuse(dut):
    client = Client(dut, 0.3, 0.5)
    await client.reset()
    for address in [0xFC, 0x100 + PACO["ANTS"], 0x800 + PACO["ANTS"]]:
        assert await client.write(address, 2) == AxiResp.SLVERR
        reply = await client.axi.read(address, 4)
        assert (reply.resp, reply.data) == (AxiResp.SLVERR, bytes(4))
    assert await client.write(PACO["ANTS"], 2, length=1) == AxiResp.SLVERR
    assert await client.write(PACO["SIZE"], PACO["MAX_SIZE"] + 1) == AxiResp.SLVERR
    assert await client.get("ANTS") == await client.get("SIZE") == 1

    await client.load()
    assert await client.get("STATUS") == PACO["STATUS_BUSY"]
    await client.reset()
    assert await client.get("STATUS") == 0

    await client.load()
    assert await client.write(PACO["TABLE_DATA"], 0) == AxiResp.SLVERR
    assert await client.write(PACO["COMMAND"], PACO["COMMAND_START"]) == AxiResp.SLVERR
    await client.collect()


if __name__ == "__main__":
    runner = get_runner("icarus")
    sources = sorted(Path.cwd().glob("*.v"))
    runner.build(sources=sources, hdl_toplevel="paco_axi")
    results = runner.test(test_module="client", hdl_toplevel="paco_axi", test_dir=".")
    raise SystemExit(get_results(results)[1])
