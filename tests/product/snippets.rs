//! The Rust snippets of the manual compile.

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[allow(unused, reason = "it needs a user's files")]
#[rustfmt::skip]
fn integration() -> Outcome {
    use paco::host::{Colony, Driver, Mapped};
    use paco::rule::{Instance, Settings};

    let mut engine = Driver::connect(Mapped::open("/dev/uio0", 0)?)?;
    let problem = paco::format::read_problem("kroA100.tsp")?;
    let instance = Instance::new(&problem, &Settings::of(engine.build()).parameters)?;
    engine.load(&instance, 7)?;
    engine.run_to(500)?;
    let (tour, cost) = instance.solution(&engine.state()?.best.unwrap())?;
    Ok(())
}

#[test]
#[rustfmt::skip]
fn simulator() -> Outcome {
    use paco::{rtl::Builder, sim::Simulator};

    let m = Builder::new("counter", "Adds `step` in each cycle.");
    let count = m.control("count", 16, 0);
    count.set(count + m.input("step", 16));
    m.output("count", count);

    let mut simulator = Simulator::new(&m.finish()?)?;
    simulator.set("step_i", 3)?;
    simulator.run(10);
    assert_eq!(simulator.get("count_o")?, 30);
    Ok(())
}

#[allow(unused, reason = "it needs a user's files")]
#[rustfmt::skip]
fn solve() -> Outcome {
    use paco::job::solve::{Instance, Settings};

    let problem = paco::format::read_problem("berlin52.tsp")?;
    let solved = Instance::new(problem).solve(&Settings::new(1))?;
    println!("{} {:?}", solved.best.score.cost, solved.best.solution);
    Ok(())
}

#[test]
fn every_snippet_of_the_manual_is_in_this_file() {
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    let compiled = bare(&std::fs::read_to_string(file!()).unwrap());
    let pages = std::fs::read_dir("docs")
        .unwrap()
        .map(|page| page.unwrap().path());
    let mut found = 0;
    for page in pages
        .filter(|page| page.is_file())
        .chain(["README.md".into()])
    {
        for rest in std::fs::read_to_string(&page)
            .unwrap()
            .split("```rust")
            .skip(1)
        {
            let snippet = bare(rest.split("```").next().unwrap());
            assert!(compiled.contains(&snippet), "{}", page.display());
            found += 1;
        }
    }
    assert!(found >= 3, "{found}");
}
