//! The rows for worlds: what idle frames, more behaviours and a copy cost, against a start, and how
//! many runs `explore` plays.

use std::fs;
use std::time::Instant;

use udonasm::world::{Setup, SyncMethod, World};

use crate::measure::best_times;
use crate::{Bench, Result, udonasm};

const TOGGLE: &str = include_str!("../../examples/toggle.uasm");

fn scenario(players: usize, behaviours: usize, sync: &str, steps: &str) -> String {
    let players: Vec<_> = (0..players).map(|at| format!("p{at}")).collect();
    let behaviour = |at| format!("  b{at}: {{ program: toggle.uasm, sync: {sync} }}\n");
    let behaviours: String = (0..behaviours).map(behaviour).collect();
    format!(
        "players: [{}]\nbehaviours:\n{behaviours}tests: {{ a: [{steps}] }}\n",
        players.join(", ")
    )
}

impl Bench {
    pub fn worlds(&mut self) -> Result<()> {
        for (name, text) in [
            ("toggle.uasm", TOGGLE.to_owned()),
            ("start.yaml", scenario(80, 200, "manual", "")),
            ("idle.yaml", scenario(80, 200, "manual", "wait: 20")),
            ("few.yaml", scenario(4, 200, "continuous", "wait: 2")),
            ("many.yaml", scenario(4, 2000, "continuous", "wait: 2")),
        ] {
            fs::write(self.path(name), text)?;
        }
        let [start, idle, few, many] =
            ["start", "idle", "few", "many"].map(|name| udonasm(&format!("test {name}.yaml")));
        let name = "`test` of 20 idle seconds, with 80 players and 200 behaviours";
        self.time(name, &idle, "its start", &start, 1.5)?;
        self.time("`test` of 2,000 continuous behaviours", &many, "200", &few, 12.0)?;
        self.copies()?;
        self.explorations()
    }

    /// A run of `explore` has several moves and ten seconds to settle, and yet costs less than a start.
    fn explorations(&mut self) -> Result<()> {
        const RUNS: usize = 500;
        fs::write(self.path("300.yaml"), scenario(3, 300, "manual", ""))?;
        let [start, runs] = ["test 300.yaml".to_owned(), format!("explore 300.yaml --runs {RUNS}")]
            .map(|it| udonasm(&it));
        let [start, runs] = best_times([&start, &runs], self.folder.path())?;
        let measured = format!("{:.0} runs a second", RUNS as f64 / runs);
        let ratio = runs / RUNS as f64 / start;
        self.row(
            "One run of `explore`, on 300 behaviours",
            "an empty `test`",
            ratio,
            0.5,
            &measured,
        );
        Ok(())
    }

    fn copies(&mut self) -> Result<()> {
        let (program, mut setup) = (udonasm::assemble(TOGGLE)?, Setup::new(None));
        setup.player("host")?.player("guest")?;
        for at in 0..300 {
            setup.behaviour(&format!("b{at}"), &program, SyncMethod::Manual)?;
        }
        let (mut start, mut copy) = (f64::MAX, f64::MAX);
        for _ in 0..50 {
            let began = Instant::now();
            let mut world = World::new(&setup)?;
            start = start.min(began.elapsed().as_secs_f64());
            for _ in 0..2 {
                let began = Instant::now();
                drop(world.copy()?);
                copy = copy.min(began.elapsed().as_secs_f64());
            }
        }
        let measured = format!("{:.2} ms / {:.2} ms", copy * 1e3, start * 1e3);
        self.row("A copy of a world of 300 behaviours", "its start", copy / start, 0.5, &measured);
        Ok(())
    }
}
