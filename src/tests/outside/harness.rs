//! The harnesses for Icarus and Verilator: their commands, and Verilog that a user has edited.

use std::fs;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use crate::cosim::{Batch, Encoding, Error, Options, Role, Session, Stream, Tool};
use paco_rtl::rtl::{Builder, Module, Shape, verilog};
use tempfile::TempDir;

pub const TOOLS: [Tool; 2] = [Tool::Icarus, Tool::Verilator];

pub fn counter() -> Arc<Module> {
    let m = Builder::new("counter", "Adds `step` in each cycle.");
    let count = m.control("count", 40, 0);
    count.set(count + m.input("step", 8).resize(40));
    let stage = m.stage("late", count.bit(0));
    m.output("count", count);
    m.output("late", stage.reg("count", count.resize(8)));
    let counter = m.finish().unwrap();

    let m = Builder::new("top", "A counter, and a vector that passes through.");
    let inner = m.instance("inner", &counter);
    inner.connect("step", m.input("step", 8));
    m.output("count", inner.output("count"));
    m.output("tenth", inner.output("count").resize(4).is(10));
    m.output("late", inner.output("late"));
    m.output("echo", !m.input("echo", Shape::vector(3, 61)));
    m.finish().unwrap()
}

/// A batch that resets the counter and has it count in ones.
fn counting(session: &Session) -> Batch {
    let mut batch = Batch::new();
    batch.reset(true).step(1).reset(false);
    batch.set(session.input("step_i").unwrap(), &[1]);
    batch
}

fn observing() -> Options {
    Options {
        observe: true,
        ..Options::default()
    }
}

/// The counter's Verilog, with `from` replaced by `to` in the inner module.
pub fn edited(from: &str, to: &str) -> (TempDir, Options) {
    let folder = TempDir::with_prefix("my 'rtl' $HOME ").unwrap();
    for mut file in verilog::print(&counter(), "paco").unwrap() {
        if file.name == "paco_counter.v" {
            assert!(file.text.contains(from), "{}", file.text);
            file.text = file.text.replace(from, to);
        }
        fs::write(folder.path().join(file.name), file.text).unwrap();
    }
    let options = Options {
        folder: Some(folder.path().into()),
        ..observing()
    };
    (folder, options)
}

fn count_after(tool: Tool, options: &Options, cycles: u64) -> Result<u64, Error> {
    let mut session = Session::start(tool, &counter(), options)?;
    let mut batch = counting(&session);
    let count = batch.step(cycles).read(session.output("count_o")?);
    Ok(session.run(&batch)?.value(count)?[0])
}

#[test]
#[ignore = "needs outside tools"]
fn a_batch_sets_steps_reads_and_waits() {
    for tool in TOOLS {
        let mut session = Session::start(tool, &counter(), &Options::default()).unwrap();
        let [count, echo] = ["count_o", "echo_o"].map(|name| session.output(name).unwrap());
        let (mut batch, ones) = (counting(&session), (1 << 61) - 1);
        batch.set(session.input("echo_i").unwrap(), &[1, ones, 1 << 60]);
        let echoed = batch.read(echo);
        let early = batch.step(5).read(count);
        let waits = [(5, 9), (300, 295), (1 << 32 | 301, 7)];
        let waits = waits.map(|(value, limit)| batch.run_until(count, value, limit));
        let answers = session.run(&batch).unwrap();
        assert_eq!(answers.value(echoed).unwrap(), [ones - 1, 0, ones >> 1]);
        assert_eq!(answers.value(early).unwrap(), [5]);
        let waited = waits.map(|query| answers.waited(query).unwrap());
        assert_eq!(waited, [Some(0), Some(295), None], "{tool}");
        assert_eq!(session.cycle(), 308);

        let mut misfit = Batch::new();
        misfit.set(session.input("step_i").unwrap(), &[256]);
        assert!(matches!(session.run(&misfit), Err(Error::Misfit(_))));
        assert!(matches!(session.input("count_o"), Err(Error::NoPort(_))));
    }
}

#[test]
#[ignore = "needs outside tools"]
fn icarus_reports_unknown_bits_and_verilator_starts_from_zeros() {
    for (tool, unknown) in [(Tool::Icarus, (1 << 40) - 1), (Tool::Verilator, 0)] {
        let mut session = Session::start(tool, &counter(), &observing()).unwrap();
        let observed = session.observed().to_vec();
        let find = |path| observed.iter().find(|signal| signal.path == path).unwrap();
        let (count, late) = (find("inner.count_q"), find("inner.late_count_q"));
        assert_eq!((count.role, late.role), (Role::Control, Role::Data));
        assert_eq!(observed[late.valid.unwrap()].path, "inner.late_valid_q");

        let mut batch = Batch::new();
        let wait = batch.run_until(session.output("count_o").unwrap(), 0, u64::MAX);
        let waited = session.run(&batch).unwrap().waited(wait);
        assert_eq!(matches!(waited, Err(Error::Unknown(_))), unknown != 0);

        let (mut seen, at) = (Vec::new(), count.elements.start);
        let mut batch = counting(&session);
        let flow = session.stream(batch.step(2), Stream::Everything, |record| {
            seen.push((record.cycle, record.values[at], record.unknown[at]));
            ControlFlow::<()>::Continue(())
        });
        assert!(flow.unwrap().is_continue());
        assert_eq!(seen, [(0, 0, unknown), (1, 0, 0), (2, 1, 0)], "{tool}");
    }
}

#[test]
#[ignore = "needs outside tools"]
fn a_gated_stream_has_only_the_marked_cycles_and_can_be_broken_off() {
    for tool in TOOLS {
        let mut session = Session::start(tool, &counter(), &Options::default()).unwrap();
        session.run(&counting(&session)).unwrap();
        let gate = Stream::OutputsWhen(session.output("tenth_o").unwrap());
        let mut counts = Vec::new();
        let flow = session.stream(Batch::new().step(u64::MAX), gate, |record| {
            counts.push(record.values[0]);
            match counts.len() {
                3 => ControlFlow::Break(record.cycle),
                _ => ControlFlow::Continue(()),
            }
        });
        assert_eq!(flow.unwrap().break_value(), Some(43));
        assert_eq!(counts, [10, 26, 42]);
        assert!(session.run(&Batch::new()).is_err());
    }
}

#[test]
#[ignore = "needs outside tools"]
fn commands_and_records_far_beyond_a_pipe_do_not_deadlock() {
    for tool in TOOLS {
        let mut session = Session::start(tool, &counter(), &observing()).unwrap();
        let (mut batch, step) = (counting(&session), session.input("step_i").unwrap());
        for cycle in 0..30_000 {
            batch.set(step, &[cycle % 256]).step(1);
        }
        let (total, mut records) = (batch.read(session.output("count_o").unwrap()), 0);
        let flow = session.stream(&batch, Stream::Everything, |_| {
            records += 1;
            ControlFlow::<()>::Continue(())
        });
        let answers = flow.unwrap().continue_value().unwrap();
        let expected: u64 = (0..30_000).map(|cycle| cycle % 256).sum();
        assert_eq!(
            (records, answers.value(total).unwrap()[0]),
            (30_001, expected)
        );
    }
}

#[test]
#[ignore = "needs outside tools"]
fn an_edit_counts_even_in_an_included_file_and_printing_is_harmless() {
    let (folder, options) = edited(
        "count_q + {32'd0, step_i};",
        "count_q +\n`include \"step.vh\"\n; $display(\"%c at %d\", 8'd3, count_q);",
    );
    for step in [2, 3] {
        fs::write(folder.path().join("step.vh"), format!("40'd{step}\n")).unwrap();
        for tool in TOOLS {
            assert_eq!(count_after(tool, &options, 20_000).unwrap(), step * 20_000);
        }
    }
}

#[test]
#[ignore = "needs outside tools"]
fn broken_verilog_is_refused_with_its_cause() {
    let stop = |task| format!("always @(posedge clk) if (count_q == 7) {task};\nendmodule");
    let cases = [
        ("endmodule", "nonsense here\nendmodule", "paco_counter.v:"),
        (
            "[7:0] late_count_q",
            "[8:0] late_count_q",
            "late_count_q has 9 bits",
        ),
        (
            "endmodule",
            "endmodule\nmodule paco_top; endmodule",
            "paco_top",
        ),
        ("endmodule", &stop("$finish"), "ended the simulation"),
        ("endmodule", &stop("$stop"), "ended the simulation"),
    ];
    for (from, to, expected) in cases {
        let (_folder, options) = edited(from, to);
        for tool in TOOLS {
            let error = count_after(tool, &options, 100).unwrap_err().to_string();
            assert!(error.contains(expected), "{tool}, {to}: {error}");
        }
    }
}

#[test]
#[ignore = "needs outside tools"]
fn a_loop_that_never_settles_is_not_waited_for() {
    let spin = "always @(posedge clk) while (count_q == 7) $write(\"\");\nendmodule";
    let (_folder, mut options) = edited("endmodule", spin);
    options.patience = Duration::from_secs(2);
    for tool in TOOLS {
        let error = count_after(tool, &options, 100).unwrap_err().to_string();
        assert!(error.contains("gave no answer for 2 s"), "{tool}: {error}");
    }
}

#[test]
#[ignore = "needs outside tools"]
fn icarus_says_the_same_in_the_text_that_it_speaks_on_windows() {
    let records = |statement: &str, encoding| {
        let block = format!("always @(posedge clk) {statement}\nendmodule");
        let (_folder, mut options) = edited("endmodule", &block);
        options.patience = Duration::from_secs(if block.contains("while") { 2 } else { 60 });
        let mut session = Session::encoded(Tool::Icarus, &counter(), None, &options, encoding)?;
        let (mut batch, mut records) = (counting(&session), Vec::new());
        // Text would change a line feed, and end at Ctrl-Z.
        batch.set(session.input("echo_i")?, &[0x0d0a, 0x1a, 1 << 60]);
        let echo = batch.step(200).read(session.output("echo_o")?);
        let flow = session.stream(&batch, Stream::Everything, |record| {
            records.push((
                record.cycle,
                record.values.to_vec(),
                record.unknown.to_vec(),
            ));
            ControlFlow::<()>::Continue(())
        });
        let echo = flow?.continue_value().unwrap().value(echo)?.to_vec();
        Ok::<_, Error>((records, echo))
    };
    let [binary, text] = [Encoding::Binary, Encoding::Text]
        .map(|encoding| records("$write(\"%b\", count_q);", encoding).unwrap());
    assert_eq!(binary.0.len(), 201);
    assert!(binary.0[0].2.iter().any(|&unknown| unknown != 0));
    assert_eq!(text, binary);
    for (statement, expected) in [
        (
            "if (count_q == 7) begin $display(\"last words\"); $finish; end",
            "last words",
        ),
        (
            "while (count_q == 7) $display(\"busy\");",
            "gave no answer for 2 s",
        ),
    ] {
        let error = records(statement, Encoding::Text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
#[ignore = "needs outside tools"]
fn a_folder_without_verilog_is_named() {
    let empty = TempDir::new().unwrap();
    for folder in [empty.path().to_owned(), empty.path().join("absent")] {
        let options = Options {
            folder: Some(folder.clone()),
            ..Options::default()
        };
        let error = count_after(Tool::Icarus, &options, 1).unwrap_err();
        assert!(error.to_string().starts_with(folder.to_str().unwrap()));
    }
}
