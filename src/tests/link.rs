//! The serial link, with every bit of both wires going through the simulated hardware.

use std::io;
use std::time::{Duration, Instant};

use crate::engine;
use crate::host::serial::{Emulated, Line};
use crate::host::{Colony, Device, Driver, Error, Serial, Simulated, Work};
use crate::protocol::frame::{self, Decoder, Reply, Request};
use crate::protocol::registers as r;
use crate::protocol::{Register, Transfer};
use crate::rule::{Build, Instance, Kind, Needs, Settings, State};
use paco_opt::problem::{Problem, generate};
use paco_rtl::sim::Simulator;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const MAX_SIZE: u32 = 24;

fn settings(kind: Kind) -> Settings {
    let mut settings = Settings::new(kind);
    settings.parameters.ants = 4;
    settings
}

pub fn build(kind: Kind) -> Build {
    Build::new(
        Needs::general(kind, MAX_SIZE, Some(22)).unwrap(),
        &settings(kind),
    )
    .unwrap()
}

pub fn instance(kind: Kind, size: usize, seed: u64) -> Instance {
    let problem: Problem = match kind {
        Kind::Tsp => generate::uniform_tsp(size, seed).unwrap().into(),
        Kind::Qap => generate::uniform_qap(size, seed).unwrap().into(),
    };
    Instance::new(&problem, &settings(kind).parameters).unwrap()
}

fn result(device: impl Device, instance: &Instance, seed: u64) -> Result<(Work, State), Error> {
    let mut driver = Driver::connect(device)?;
    driver.load(instance, seed)?;
    Ok((driver.run_to(3)?, driver.state()?))
}

fn board() -> Emulated {
    Emulated::new(&build(Kind::Tsp), engine::MIN_CLOCKS_PER_BIT).unwrap()
}

fn read(register: Register) -> Transfer {
    Transfer::Read(register.address)
}

#[test]
fn a_board_equals_the_simulator() {
    for (kind, clocks_per_bit) in [(Kind::Tsp, 4), (Kind::Tsp, 33), (Kind::Qap, 5)] {
        let (build, instance) = (build(kind), instance(kind, 20, 1));
        let expected = result(Simulated::new(&build).unwrap(), &instance, 7).unwrap();
        let mut link = Serial::over(Emulated::new(&build, clocks_per_bit).unwrap(), 1).unwrap();
        assert_eq!(result(&mut link, &instance, 7).unwrap(), expected);
        assert_eq!(link.traffic.retries, 0);
        assert!(link.traffic.round_trips < 20, "{:?}", link.traffic);
    }
}

/// A line that spoils bytes in both directions, and may lose its host.
struct Noisy<'a> {
    board: &'a mut Emulated,
    random: Random,
    /// The chance that a byte begins a fault.
    rate: f64,
    /// The host dies when it has sent this many more bytes.
    lifetime: usize,
    faults: &'a mut u64,
}

impl Noisy<'_> {
    fn spoil(&mut self, bytes: &[u8]) -> Vec<u8> {
        let (mut spoiled, mut rest) = (Vec::new(), bytes.iter().copied());
        while let Some(byte) = rest.next() {
            if !self.random.random_bool(self.rate) {
                spoiled.push(byte);
                continue;
            }
            *self.faults += 1;
            let stretch = self.random.random_range(1..600);
            match self.random.random_range(0..7) {
                0 => {}
                1 => drop(rest.nth(stretch)),
                2 => spoiled.push(byte ^ 1 << self.random.random_range(0..8)),
                3 => spoiled.push(self.random.random()),
                4 => spoiled.push([frame::END, frame::ESCAPE][stretch % 2]),
                5 => spoiled.extend([byte, byte]),
                _ => {
                    spoiled.push(byte);
                    spoiled.extend_from_within(spoiled.len().saturating_sub(stretch)..);
                }
            }
        }
        // Whole frames come twice, too.
        if self.random.random_bool((20.0 * self.rate).min(0.5)) {
            spoiled.extend_from_within(..);
        }
        spoiled
    }
}

impl Line for Noisy<'_> {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let spoiled = self.spoil(&bytes[..bytes.len().min(self.lifetime)]);
        self.board.send(&spoiled)?;
        let left = self.lifetime.checked_sub(bytes.len());
        self.lifetime = left.ok_or_else(|| io::Error::other("the host is killed"))?;
        Ok(())
    }

    fn receive(&mut self, bytes: &mut Vec<u8>, deadline: Instant) -> io::Result<()> {
        let mut clean = Vec::new();
        loop {
            let before = clean.len();
            self.board.receive(&mut clean, deadline)?;
            let is_silent = clean.len() == before;
            if is_silent || clean.len() > 1 && clean.ends_with(&[frame::END]) {
                bytes.extend(self.spoil(&std::mem::take(&mut clean)));
                if is_silent || !bytes.is_empty() {
                    return Ok(());
                }
            }
        }
    }

    fn byte_time(&self) -> Duration {
        Duration::ZERO
    }

    fn idle(&mut self, cycles: u64) {
        self.board.idle(cycles);
    }
}

/// One board serves all the runs, with no reset, so each host meets what the last one left.
#[test]
fn a_thousand_noisy_runs_give_the_right_result_or_a_clear_error() {
    let rates = [0.0003, 0.001, 0.003, 0.01, 0.1];
    let (mut board, mut direct) = (board(), Simulated::new(&build(Kind::Tsp)).unwrap());
    let (mut right, mut faults) = ([0; 5], 0);
    for seed in 0..1000 {
        let mut random = Random::seed_from_u64(seed);
        let size = if seed % 16 == 0 {
            MAX_SIZE as usize
        } else {
            random.random_range(3..10)
        };
        let instance = instance(Kind::Tsp, size, seed);
        let level = seed as usize % rates.len();
        let line = Noisy {
            board: &mut board,
            random,
            rate: rates[level],
            lifetime: usize::MAX,
            faults: &mut faults,
        };
        match Serial::over(line, seed << 32).and_then(|link| result(link, &instance, seed)) {
            Ok(found) => {
                assert_eq!(
                    found,
                    result(&mut direct, &instance, seed).unwrap(),
                    "seed {seed}"
                );
                right[level] += 1;
            }
            Err(error) => {
                let (text, clear) = (error.to_string(), ["no board answers", "the board stopped"]);
                assert!(
                    clear.iter().any(|start| text.starts_with(start)),
                    "seed {seed}: {text}"
                );
            }
        }
    }
    println!("{faults} faults; right results of 200 at each of the rates {rates:?}: {right:?}");
    assert_eq!(right[..2], [200, 200]);
    assert!(right[2] > 190 && right[4] < 100, "{right:?}");
}

#[test]
fn a_host_can_follow_one_that_died_at_any_byte() {
    let (mut board, instance) = (board(), instance(Kind::Tsp, 10, 1));
    let expected = result(Simulated::new(&build(Kind::Tsp)).unwrap(), &instance, 7).unwrap();
    let mut left_running = 0;
    for lifetime in (0..).step_by(13) {
        let line = Noisy {
            board: &mut board,
            random: Random::seed_from_u64(0),
            rate: 0.0,
            lifetime,
            faults: &mut 0,
        };
        let endless = Serial::over(line, (lifetime as u64) << 32).and_then(|link| {
            let mut driver = Driver::connect(link)?;
            driver.load(&instance, 1)?;
            driver.run_to(u32::MAX)
        });
        assert!(
            endless
                .unwrap_err()
                .to_string()
                .ends_with("the host is killed")
        );
        left_running += board.simulator.get("engine.shell.control.busy_q").unwrap();
        let mut link = Serial::over(board, (lifetime as u64) << 32 | 100).unwrap();
        assert_eq!(
            result(&mut link, &instance, 7).unwrap(),
            expected,
            "after {lifetime} bytes"
        );
        board = link.line;
        if left_running == 4 {
            break;
        }
        assert!(lifetime < 5000, "no host got as far as a run");
    }
}

#[test]
fn a_refusal_names_its_transfer_and_ends_the_batch() {
    let mut link = Serial::over(board(), 1).unwrap();
    let ants = |count| Transfer::Write(r::ANTS.address, count);
    for refused in [
        ants(0),
        read(r::COMMAND),
        Transfer::Read(2),
        Transfer::Write(0x100, 1),
    ] {
        let batch: Vec<_> = (1..=700)
            .map(ants)
            .chain([refused])
            .chain((1..=700).map(|_| ants(9)))
            .collect();
        assert!(matches!(link.transfer(&batch), Err(Error::Refused(named)) if named == refused));
        assert_eq!(link.transfer(&[read(r::ANTS)]).unwrap(), [700]);
    }
}

#[test]
fn a_reset_of_the_board_is_reported() {
    let mut link = Serial::over(board(), 1).unwrap();
    link.line.reset();
    let error = link.transfer(&[read(r::MAGIC)]).unwrap_err();
    assert!(error.to_string().contains("was reset"), "{error}");
    assert_eq!(link.transfer(&[read(r::MAGIC)]).unwrap(), [r::MAGIC_VALUE]);
}

#[test]
fn long_batches_need_few_round_trips_and_no_retry() {
    let mut link = Serial::over(board(), 1).unwrap();
    let write = |k: u32| {
        Transfer::Write(
            r::SIGNATURE.address,
            k.wrapping_mul(0x9e37_79b9) >> (k / 5000 * 8),
        )
    };
    let batch: Vec<_> = (0..20_000)
        .map(write)
        .chain([read(r::SIGNATURE); 200])
        .collect();
    assert_eq!(
        link.transfer(&batch).unwrap(),
        [write(19_999).value().unwrap(); 200]
    );
    assert_eq!(link.traffic.retries, 0);
    assert!(link.traffic.round_trips < 12, "{:?}", link.traffic);
}

#[test]
fn nonsense_with_a_right_checksum_does_not_hang_the_board() {
    let (mut board, mut random) = (board(), Random::seed_from_u64(1));
    let mut awaited = 0;
    for round in 0..300 {
        let mut body = vec![random.random::<u8>() | 1 << frame::REPLY_BIT, awaited];
        body.extend((0..random.random_range(0..250)).map(|_| random.random::<u8>()));
        let mut line = Vec::new();
        frame::encode(&body, &mut line);
        board.send(&line).unwrap();
        let (mut decoder, mut reply) = (Decoder::default(), None);
        while reply.is_none() {
            line.clear();
            board.receive(&mut line, Instant::now()).unwrap();
            assert!(!line.is_empty(), "round {round} has no reply");
            reply = line.iter().find_map(|&byte| decoder.push(byte));
        }
        awaited = Reply::decode(&reply.unwrap().unwrap()).unwrap().awaited;
    }
}

#[test]
fn the_receiver_bears_a_rate_that_is_three_per_cent_off() {
    let design = engine::linked(&build(Kind::Tsp), 16).unwrap();
    let mut simulator = Simulator::new(&design).unwrap();
    let mut line = vec![];
    Request::greeting(0x55aa_00ff_0180_7ffe).encode(0, false, &mut line);
    let frames = line.iter().map(|&byte| 1 << 9 | u64::from(byte) << 1);
    let bits: Vec<_> = frames
        .flat_map(|frame| (0..10).map(move |k| frame >> k & 1))
        .collect();
    for (period, understood) in [(15.52, 1), (16.48, 1), (14.0, 0), (18.0, 0)] {
        simulator.set_reset(true);
        simulator.step();
        simulator.set_reset(false);
        for cycle in 0..20 * bits.len() {
            let level = bits.get((cycle as f64 / period) as usize);
            simulator.set("rx_i", *level.unwrap_or(&1)).unwrap();
            simulator.step();
        }
        assert_eq!(
            simulator.get("connected_o").unwrap(),
            understood,
            "{period}"
        );
    }
}
