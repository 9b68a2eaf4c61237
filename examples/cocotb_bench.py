"""A cocotb test of the engine on AXI4-Lite. It needs Icarus Verilog and cocotbext-axi.

Run it with Python in an empty folder. It exports one engine, and runs two instances on it.
"""

import os
import sys
from pathlib import Path
from typing import Any

import cocotb
import numpy as np
import paco
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from cocotbext.axi import AxiLiteBus, AxiLiteMaster


@cocotb.test(timeout_time=5, timeout_unit="ms")
@cocotb.parametrize(cities=[5, 8])
async def the_engine_gives_the_references_result(dut: Any, cities: int) -> None:
    points = np.random.default_rng(cities).integers(0, 100, (cities, 2))
    tour = paco.Tsp(points=points, metric="EUC_2D")
    run = paco.vectors(tour, build=os.environ["ENGINE"], params={"ants": 4})

    Clock(dut.aclk, 10, "ns").start()
    bus = AxiLiteBus.from_prefix(dut, "s_axi")
    axi = AxiLiteMaster(bus, dut.aclk, dut.aresetn, reset_active_level=False)
    dut.aresetn.value = 0
    await ClockCycles(dut.aclk, 2)
    dut.aresetn.value = 1

    for address, value in run.load:
        await axi.write_dword(address, value)
    await RisingEdge(dut.irq)
    for is_write, address, value in run.expected:
        if is_write:
            await axi.write_dword(address, value)
        else:
            assert await axi.read_dword(address) == value


if __name__ == "__main__":
    folder = Path("rtl").resolve()
    engine = paco.verilog(output=folder, max_size=8, bus="axi4-lite")
    runner = get_runner("icarus")
    runner.build(sources=sorted(folder.glob("*.v")), hdl_toplevel=engine.top)
    results = runner.test(
        test_module="cocotb_bench",
        hdl_toplevel=engine.top,
        extra_env={"ENGINE": str(folder)},
    )
    sys.exit(get_results(results)[1])
