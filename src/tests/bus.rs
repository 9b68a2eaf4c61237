//! What `docs/registers.md` promises a host that breaks the rules, and the map's other forms.

use crate::host::{Colony, Device, Driver, Error, Simulated};
use crate::job::hardware::EngineChoice;
use crate::protocol::registers::{self as r, command, status};
use crate::protocol::{Access, Register, Transfer, listing};
use crate::rule::{Instance, Kind, Reference};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::link::{build, instance};

/// Each kind of engine: its problem, and its search.
const KINDS: [(Kind, &str); 4] = [
    (Kind::Tsp, "none"),
    (Kind::Qap, "none"),
    (Kind::Tsp, "3-opt"),
    (Kind::Qap, "tabu"),
];

/// An engine with an instance in it.
struct Abused {
    driver: Driver<Simulated>,
    instance: Instance,
}

impl Abused {
    fn new((kind, search): (Kind, &str)) -> Self {
        let (mut build, mut instance) = (build(kind), instance(kind, 12, 1));
        if search != "none" {
            let choice = EngineChoice::default()
                .with("search", search)
                .with("ants", 2);
            instance = choice.instance(instance.problem()).unwrap();
            build = choice
                .with("lanes", 2)
                .build(Some(instance.needs()))
                .unwrap();
        }
        let mut driver = Driver::connect(Simulated::new(&build).unwrap()).unwrap();
        driver.load(&instance, 7).unwrap();
        Self { driver, instance }
    }

    fn takes(&mut self, transfer: Transfer) -> bool {
        match self.driver.device.transfer(&[transfer]) {
            Ok(_) => true,
            Err(Error::Refused(_)) => false,
            Err(error) => panic!("{error}"),
        }
    }

    fn write(&mut self, register: Register, value: u32) -> bool {
        self.takes(Transfer::Write(register.address, value))
    }

    fn read(&mut self, register: Register) -> u32 {
        self.driver
            .device
            .transfer(&[Transfer::Read(register.address)])
            .unwrap()[0]
    }

    /// Every word that can be read with no effect.
    fn snapshot(&mut self) -> Vec<u32> {
        let build = *self.driver.build();
        let plain = r::ALL
            .iter()
            .filter(|&&r| build.has_register(r))
            .filter(|&&r| r.access != Access::Write && r != r::TABLE_DATA);
        let reads: Vec<_> = plain.flat_map(|register| register.read()).collect();
        self.driver.device.transfer(&reads).unwrap()
    }

    fn start(&mut self, iterations: u32) {
        assert!(self.write(r::ITERATION_LIMIT, iterations));
        assert!(self.write(r::COMMAND, command::START.value));
    }

    /// The status once the engine has stopped, which must be soon.
    fn stopped(&mut self) -> u32 {
        for _ in 0..100 {
            self.driver.device.wait(100_000).unwrap();
            if self.read(r::STATUS) & status::BUSY.value == 0 {
                return self.read(r::STATUS);
            }
        }
        panic!(
            "{} hangs: {:x?}",
            self.driver.build().clone(),
            self.snapshot()
        );
    }

    #[track_caller]
    fn equals_the_reference_after(&mut self, iterations: u32) {
        let mut reference = Reference::new(&self.instance, 7);
        reference.run_to(iterations).unwrap();
        assert_eq!(self.driver.state().unwrap(), reference.state);
    }

    #[track_caller]
    fn still_works(&mut self) {
        self.driver.load(&self.instance, 7).unwrap();
        self.driver.run_to(4).unwrap();
        self.equals_the_reference_after(4);
    }
}

#[test]
fn an_access_that_the_map_lacks_is_refused_and_changes_nothing() {
    for mut engine in KINDS.map(Abused::new) {
        let before = engine.snapshot();
        for address in 0..256 {
            let owns = |register: &&Register| register.words().any(|word| word.address == address);
            let owner = r::ALL.iter().find(owns);
            let owner = owner.filter(|&&register| engine.driver.build().has_register(register));
            let access = owner.map(|register| register.access);
            if matches!(access, None | Some(Access::Write)) {
                assert!(!engine.takes(Transfer::Read(address)), "{address:#x}");
            }
            if matches!(access, None | Some(Access::Read)) {
                assert!(!engine.takes(Transfer::Write(address, 1)), "{address:#x}");
            }
        }
        assert_eq!(engine.snapshot(), before);
    }
}

#[test]
fn a_value_out_of_range_is_refused_and_changes_nothing() {
    for mut engine in KINDS.map(Abused::new) {
        let build = *engine.driver.build();
        assert!(engine.write(r::TABLE, 0));
        let before = engine.snapshot();
        for (register, value) in [
            (r::COMMAND, 0),
            (r::COMMAND, 4),
            (r::COMMAND, 1 << 8 | 1),
            (r::SIZE, 0),
            (r::SIZE, build.size + 1),
            (r::ANTS, 0),
            (r::ANTS, 1 << 16),
            (r::Q0, 1025),
            (r::RESTART, 1 << 16),
            (r::DIRECTED, 2),
            (r::METRIC, 3),
            (r::SWAPS, 1 << 16),
            (r::TENURE, 0),
            (r::TENURE, 15),
            (r::OLDEST, build.wiring.members),
            (r::PLACE, build.places()),
            (r::PRESENT, 2 << build.places()),
            (r::TABLE, build.tables().len() as u32),
            (r::TABLE_ROW, u32::MAX),
            (r::TABLE_DATA, 1 << build.item_bits()),
        ] {
            assert!(
                !engine.write(register, value),
                "{} = {value}",
                register.name
            );
        }
        assert_eq!(engine.snapshot(), before);

        assert!(engine.write(r::TABLE_ROW, build.population().rows - 1));
        assert!(engine.write(r::TABLE_DATA, 0) && !engine.write(r::TABLE_DATA, 0));
        assert!(engine.write(r::TABLE, 1) && !engine.takes(Transfer::Read(r::TABLE_DATA.address)));
        engine.still_works();
    }
}

#[test]
fn a_run_refuses_writes_and_a_second_start_and_is_not_disturbed() {
    for mut engine in KINDS.map(Abused::new) {
        engine.start(40);
        assert!(!engine.write(r::COMMAND, command::START.value));
        assert!(!engine.takes(Transfer::Read(r::TABLE_DATA.address)));
        for register in r::ALL.iter().filter(|r| r.access == Access::ReadWrite) {
            assert!(
                register.write(1).all(|write| !engine.takes(write)),
                "{}",
                register.name
            );
        }
        assert!(engine.write(r::COMMAND, command::ACKNOWLEDGE.value));
        assert_eq!(engine.read(r::STATUS), status::BUSY.value);
        assert_eq!(
            engine.stopped(),
            status::DONE.value | status::ITERATIONS.value
        );
        engine.equals_the_reference_after(40);
    }
}

#[test]
fn a_reset_in_any_cycle_of_a_run_leaves_an_idle_engine() {
    for kind in KINDS {
        let mut engine = Abused::new(kind);
        engine.driver.device.reset().unwrap();
        let after_reset = engine.snapshot();
        for cycles in (0..1200).step_by(11) {
            engine.still_works();
            engine.start(u32::MAX);
            engine.driver.device.simulator.run(cycles);
            engine.driver.device.reset().unwrap();
            assert_eq!(engine.snapshot(), after_reset, "{kind:?}, {cycles} cycles");
            assert_eq!(engine.read(r::STATUS), 0);
        }
    }
}

#[test]
fn no_garbage_hangs_the_engine() {
    for kind in KINDS {
        let (mut engine, mut faults) = (Abused::new(kind), 0);
        let tables = engine.driver.build().tables();
        for seed in 0..60 {
            let mut random = Random::seed_from_u64(seed);
            for _ in 0..random.random_range(0..100) {
                let value = random.random::<u32>() >> random.random_range(0..32);
                let address = 4 * random.random_range(0..50);
                // Thousands of swaps for each ant would only be a long run.
                let is_swaps = address == r::SWAPS.address;
                engine.takes(Transfer::Write(
                    address,
                    if is_swaps { value % 64 } else { value },
                ));
            }
            engine.write(r::COMMAND, command::PAUSE.value);
            engine.stopped();
            for table in tables.iter().filter(|_| seed % 3 > 0) {
                let mask = [0, u32::MAX, u32::MAX, 1][random.random_range(0..4)]
                    & u32::MAX >> (32 - table.width);
                assert!(engine.write(r::TABLE, table.number));
                for _ in 0..random.random_range(0..=table.rows * table.columns) {
                    assert!(engine.write(r::TABLE_DATA, random.random::<u32>() & mask));
                }
            }
            assert!(engine.write(r::ANTS, random.random_range(1..40)));
            assert!(engine.write(r::ITERATION, 0));
            engine.start(3);
            faults += u32::from(engine.stopped() & status::FAULT.value != 0);
            engine.still_works();
        }
        // Tabu search makes a fixed number of swaps, whatever the tables hold.
        assert_eq!(faults > 0, kind.1 != "tabu", "{kind:?}");
    }
}

/// `PACO_UPDATE=1` rewrites the tables.
#[test]
fn the_manual_has_the_present_register_map() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/registers.md");
    let manual = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (opening, closing) = ("<!-- generated -->\n\n", "\n<!-- end of generated -->");
    let (before, rest) = manual.split_once(opening).unwrap();
    let (tables, after) = rest.split_once(closing).unwrap();
    let fresh = listing::markdown();
    match std::env::var_os("PACO_UPDATE") {
        Some(_) => {
            std::fs::write(path, [before, opening, &fresh, closing, after].concat()).unwrap()
        }
        None => assert_eq!(tables, fresh, "stale: run this test with PACO_UPDATE=1"),
    }
}

/// A plain file stands in for the fabric: it shows where each access lands.
#[cfg(unix)]
#[test]
fn a_mapped_device_reaches_the_words_at_its_offset() {
    use crate::host::Mapped;

    let (build, offset) = (build(Kind::Tsp), 0x1100);
    let identity = [r::MAGIC_VALUE, build.identifier()]
        .into_iter()
        .chain(build.description());
    let mut bytes = vec![0; offset];
    bytes.extend(identity.flat_map(u32::to_le_bytes));
    bytes.resize(offset + 256, 0);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &bytes).unwrap();

    let mut driver = Driver::connect(Mapped::open(&file, offset as u64).unwrap()).unwrap();
    assert_eq!(*driver.build(), build);
    driver
        .device
        .transfer(&Vec::from_iter(r::SEED.write(0x0807_0605_0403_0201)))
        .unwrap();
    let unmapped = [0xfc, 0x100, 0x21, u32::MAX - 3].map(|address| Transfer::Write(address, 9));
    for refused in unmapped
        .into_iter()
        .chain(r::MAGIC.write(9))
        .chain(r::COMMAND.read())
    {
        assert!(matches!(
            driver.device.transfer(&[refused]),
            Err(Error::Refused(_))
        ));
    }
    bytes[offset + r::SEED.address as usize..][..8].copy_from_slice(&[1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(std::fs::read(&file).unwrap(), bytes);
    for (offset, cause) in [(0x1104, "ends before"), (2, "multiple of 4")] {
        let error = Mapped::open(&file, offset).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
