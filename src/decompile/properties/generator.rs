//! Writes a program of five methods, which call each other, send each other events and share slots.

use super::assembly::{ADDRESS, Assembly, BOOL, INT};

/// Each is exported under this name, or is a subroutine. One only leads to an earlier one
/// while `nesting` allows.
pub const METHODS: [Option<&str>; 5] =
    [Some("Run"), None, Some("Sent"), None, Some("_onVarChange_watched")];
/// The variables that the author named.
pub const FIELDS: [&str; 3] = ["a", "b", "watched"];
pub const DICE: &str = "UnityEngineRandom.__Range__SystemInt32_SystemInt32__SystemInt32";
pub const CLOCK: &str = "VRCSDKBaseNetworking.__GetServerTimeInMilliseconds__SystemInt32";

const BEHAVIOUR: &str = "VRCUdonCommonInterfacesIUdonEventReceiver";
const LINK: &str = "__intnl_returnJump_SystemUInt32_0";
/// Slots that all methods use, though their names make them temporaries.
const SHARED: [&str; 2] = ["@shared", "__intnl_SystemInt32_0"];
const SHARED_FLAG: &str = "@flag";
/// How many labels in each method any jump may go to.
const SPOTS: usize = 7;
const DEEPEST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Style {
    /// `&&` and `||` are values.
    UdonSharp,
    /// They are jumps, a loop's test may stand at its end, and `break` may leave several loops.
    Branching,
    /// Like that, with jumps to anywhere in the method, and arguments on the stack.
    Tangled,
    /// Nothing but jumps, some of them into another event.
    Soup,
}

struct Generator<'a> {
    out: Assembly<'a>,
    style: Style,
    method: usize,
    variables: Vec<String>,
    /// Where `break` and `continue` go, the innermost last.
    breaks: Vec<String>,
    continues: Vec<String>,
    placed_spots: usize,
}

pub fn program(choices: &[Vec<u8>; METHODS.len()], style: Style) -> String {
    let (out, method, variables, breaks, continues, placed_spots) = Default::default();
    let mut it = Generator { out, style, method, variables, breaks, continues, placed_spots };
    it.out.declare(format_args!(".export a  {LINK}: %{ADDRESS}, 0  {SHARED_FLAG}: %{BOOL}, true"));
    for (value, name) in FIELDS.iter().chain(&SHARED).chain(&["_old_watched"]).enumerate() {
        it.out.declare(format_args!("{name}: %{INT}, {value}"));
    }
    it.out.declare(format_args!("nesting: %{INT}, 0"));
    if style == Style::UdonSharp {
        it.out.declare("__refl_typename: %SystemString, \"Generated\"");
    }
    for (method, choices) in choices.iter().enumerate() {
        (it.method, it.out.choices, it.placed_spots) = (method, choices.iter(), 0);
        it.write_method();
    }
    it.out.finish()
}

impl Generator<'_> {
    fn write_method(&mut self) {
        let method = self.method;
        self.variables = FIELDS.iter().chain(&SHARED).map(|it| it.to_string()).collect();
        self.out.declare(format_args!("@aim_{method}: %{ADDRESS}, @spot_{method}_{}", SPOTS - 1));
        if let Some(name) = METHODS[method] {
            self.out.emit(format_args!(".export {name} {name}: NOP"));
            if self.style == Style::UdonSharp {
                let halt = self.out.slot("const", ADDRESS, "0xFFFFFFFF");
                self.out.emit(format_args!("PUSH, {halt}"));
            }
        } else {
            self.out.declare(format_args!(
                "__{method}_n__param: %{INT}, 0 __0_M{method}__ret: %{INT}, 0"
            ));
            self.out.place(&format!("@M{method}"));
            if self.style == Style::Tangled {
                self.out.emit(format_args!("PUSH, __{method}_n__param COPY"));
            }
            self.variables.push(format!("__{method}_n__param"));
        }
        self.declare();
        while self.placed_spots < SPOTS {
            self.place_spot();
            if self.style == Style::Soup {
                self.block(DEEPEST);
                self.stray(0);
            } else if self.placed_spots % 3 == 1 {
                self.block(0);
            }
        }
        self.leave();
    }

    fn place_spot(&mut self) {
        if self.placed_spots < SPOTS {
            self.out.place(&format!("@spot_{}_{}", self.method, self.placed_spots));
            self.placed_spots += 1;
        }
    }

    fn spot(&mut self, method: usize) -> String {
        format!("@spot_{method}_{}", self.out.pick(SPOTS))
    }

    /// Perhaps a jump to anywhere in the method.
    fn stray(&mut self, depth: usize) {
        let spot = self.spot(self.method);
        match self.out.pick(12) {
            0 => {}
            1 => self.out.jump(&spot),
            2 => self.leave(),
            3 => self.out.emit(format_args!("JUMP_INDIRECT, @aim_{}", self.method)),
            4 => {
                let [first, second] = [(); 2].map(|()| self.spot(self.method));
                self.table(&first, &second, &spot);
            }
            // Only here does a halt leave nothing on the stack of an event that goes on.
            5 if self.method == 1 => self.out.jump("0xFFFFFFFC"),
            5 if self.method == 0 && self.style == Style::Soup => {
                let spot = self.spot(2);
                self.test(2, &spot);
            }
            choice => {
                self.test(depth.max(2), &spot);
                if choice == 6 {
                    let other = self.spot(self.method);
                    self.out.jump(&other);
                }
            }
        }
    }

    fn declare(&mut self) {
        let (value, local) = (self.number(2), self.out.slot("lcl_x", INT, 0));
        self.out.copy(&value, &local);
        self.variables.push(local);
    }

    fn leave(&mut self) {
        if METHODS[self.method].is_none() {
            let value = self.number(2);
            self.out.copy(&value, &format!("__0_M{}__ret", self.method));
        } else if self.style != Style::UdonSharp {
            return self.out.jump("0xFFFFFFFC");
        }
        self.out.emit(format_args!("PUSH, {LINK} COPY JUMP_INDIRECT, {LINK}"));
    }

    /// Gives the slot that holds the value. A variable is read late, after all that follows.
    fn number(&mut self, depth: usize) -> String {
        let result = self.out.slot("intnl", INT, 0);
        match self.out.pick(if depth >= DEEPEST { 3 } else { 11 }) {
            0 => return self.out.one_of(&self.variables),
            1 => {
                let value = self.out.pick(5);
                return self.out.constant(value);
            }
            2 | 3 => self.out.call(DICE, &["=0", "=5", &result]),
            4 => self.out.call(CLOCK, &[&result]),
            choice @ (5 | 6) => {
                let (left, right) = (self.number(depth + 1), self.number(depth + 1));
                self.out.operate(
                    ["Addition", "Subtraction"][choice - 5],
                    [&left, &right, &result],
                    INT,
                );
            }
            7 => {
                let [otherwise, end] = self.out.labels(["else", "end"]);
                self.test(depth + 1, &otherwise);
                for next in [&otherwise, &end] {
                    let value = self.number(depth + 1);
                    self.out.copy(&value, &result);
                    self.out.jump(&end);
                    self.out.place(next);
                }
            }
            8 if self.method < 3 => {
                let callee = if self.method == 0 { 1 + 2 * self.out.pick(2) } else { 3 };
                self.call(callee, depth, &result);
            }
            8 if self.method == 3 => self.reenter(|it| it.call(3, depth, &result)),
            choice => {
                let variable = self.out.one_of(&self.variables);
                self.out.copy(&variable, &result);
                match choice {
                    9 => self.out.step("Addition", &variable),
                    _ => self.send(),
                }
            }
        }
        result
    }

    fn call(&mut self, callee: usize, depth: usize, result: &str) {
        let [back] = self.out.labels(["back"]);
        let link = self.out.slot("gintnl", ADDRESS, &back);
        self.out.emit(format_args!("PUSH, {link}"));
        let argument = self.number(depth + 1);
        match self.style {
            Style::Tangled => self.out.emit(format_args!("PUSH, {argument}")),
            _ => self.out.copy(&argument, &format!("__{callee}_n__param")),
        }
        self.out.emit(format_args!("JUMP, @M{callee} {back}:"));
        self.out.copy(&format!("__0_M{callee}__ret"), result);
    }

    /// Guards what may enter this method again. UdonSharp leaves it to the author to mark those.
    fn reenter(&mut self, write: impl FnOnce(&mut Self)) {
        if self.style == Style::UdonSharp {
            return;
        }
        let ([end], may_nest) =
            (self.out.labels(["end"]), self.out.compare("LessThan", "nesting", 1));
        self.out.jump_unless(&may_nest, &end);
        self.out.step("Addition", "nesting");
        write(self);
        self.out.step("Subtraction", "nesting");
        self.out.place(&end);
    }

    /// Runs another event before this one goes on.
    fn send(&mut self) {
        let send = format!("{BEHAVIOUR}.__SendCustomEvent__SystemString__SystemVoid");
        match self.out.pick(3) {
            1 if self.method < 2 => self.out.call(&send, &["=this", "\"Sent\""]),
            1 => self.reenter(|it| it.out.call(&send, &["=this", "\"Sent\""])),
            2 if self.method < 4 => {
                let set = format!(
                    "{BEHAVIOUR}.__SetProgramVariable__SystemString_SystemObject__SystemVoid"
                );
                let value = self.number(DEEPEST);
                self.out.call(&set, &["=this", "\"watched\"", &value]);
            }
            _ => {}
        }
    }

    fn truth(&mut self, depth: usize) -> String {
        let has_values = depth < DEEPEST && self.style == Style::UdonSharp;
        let choice = self.out.pick(if has_values { 6 } else { 4 });
        if choice == 3 {
            return SHARED_FLAG.to_owned();
        } else if choice < 3 {
            let (left, right) = (self.number(depth + 1), 1 + self.out.pick(4));
            return self.out.compare(["LessThan", "Equality", "GreaterThan"][choice], &left, right);
        }
        let ([second, end], left) = (self.out.labels(["second", "end"]), self.truth(depth + 1));
        let result = self.out.slot("intnl", BOOL, "null");
        self.out.copy(&left, &result);
        self.out.jump_unless(&result, if choice == 4 { &end } else { &second });
        if choice == 5 {
            self.out.jump(&end);
            self.out.place(&second);
        }
        let right = self.truth(depth + 1);
        self.out.copy(&right, &result);
        self.out.place(&end);
        result
    }

    /// Goes on if a condition holds.
    fn test(&mut self, depth: usize, otherwise: &str) {
        match self.out.pick(if depth >= DEEPEST || self.style == Style::UdonSharp { 1 } else { 6 })
        {
            4 => (0..2).for_each(|_| self.test(depth + 1, otherwise)),
            5 => {
                let [second, then] = self.out.labels(["second", "then"]);
                self.test(depth + 1, &second);
                self.out.jump(&then);
                self.out.place(&second);
                self.test(depth + 1, otherwise);
                self.out.place(&then);
            }
            _ => {
                let condition = self.truth(depth);
                self.out.jump_unless(&condition, otherwise);
            }
        }
    }

    /// It may be empty, so that loops can start or end together.
    fn block(&mut self, depth: usize) {
        let known = self.variables.len();
        for _ in 0..[0, 1, 1, 2, 2, 3][self.out.pick(6)] {
            self.statement(depth);
        }
        self.variables.truncate(known);
    }

    /// A block that may end by going elsewhere.
    fn arm(&mut self, depth: usize) {
        self.block(depth + 1);
        let targets = match self.out.pick(8) {
            2 | 3 => &self.breaks,
            4 => &self.continues,
            5 => return self.leave(),
            6 | 7 if self.style >= Style::Tangled => return self.stray(depth),
            _ => return,
        };
        let outwards = if self.style == Style::UdonSharp { 0 } else { self.out.pick(3) };
        if let Some(label) = targets.get(targets.len().saturating_sub(1 + outwards)) {
            self.out.jump(label);
        }
    }

    fn statement(&mut self, depth: usize) {
        match self.out.pick(if depth >= DEEPEST { 8 } else { 18 }) {
            0..=2 => {
                let value = self.number(2);
                self.out.call("UnityEngineDebug.__Log__SystemObject__SystemVoid", &[&value]);
            }
            3 => {
                let (value, variable) = (self.number(2), self.out.one_of(&self.variables));
                self.out.copy(&value, &variable);
            }
            4 => self.declare(),
            5 => self.send(),
            6 if self.style >= Style::Tangled && self.out.pick(2) == 0 => {
                let method = self.out.pick(self.method + 1);
                let spot = self.spot(method);
                let address = self.out.slot("const", ADDRESS, spot);
                self.out.copy(&address, &format!("@aim_{method}"));
            }
            7 if self.style == Style::Tangled => self.place_spot(),
            6 | 7 => {
                let value = self.truth(2);
                self.out.copy(&value, SHARED_FLAG);
            }
            choice @ 8..=11 => {
                let [otherwise, end] = self.out.labels(["else", "end"]);
                self.test(2, &otherwise);
                self.arm(depth);
                self.out.jump(&end);
                self.out.place(&otherwise);
                if choice == 11 {
                    self.arm(depth);
                }
                self.out.place(&end);
            }
            12 => self.switch(depth),
            _ => self.repeat(depth),
        }
    }

    /// A loop that tests first, last or never, with or without a counter.
    fn repeat(&mut self, depth: usize) {
        let [top, again, test, end] = self.out.labels(["top", "again", "test", "end"]);
        let (form, limit) = (self.out.pick(6), self.out.pick(4));
        let (is_do, is_endless) = (form == 4, form == 5);
        let is_rotated = form == 3 && self.style != Style::UdonSharp;
        let counter = (self.out.pick(2) == 0).then(|| self.out.slot("lcl_i", INT, 0));
        let check = |it: &mut Self| match &counter {
            Some(counter) => {
                let goes_on = it.out.compare("LessThan", counter, limit);
                it.out.jump_unless(&goes_on, &end);
            }
            None => it.test(2, &end),
        };
        counter.iter().for_each(|counter| self.out.copy("=0", counter));
        if is_rotated {
            self.out.jump(&test);
        }
        self.out.place(&top);
        if is_do {
            counter.iter().for_each(|counter| self.out.step("Addition", counter));
        } else if !is_rotated && !is_endless {
            check(self);
        }
        self.breaks.push(end.clone());
        self.continues.push(again.clone());
        self.block(depth + 1);
        if is_endless {
            check(self);
            self.block(depth + 1);
        }
        self.breaks.pop();
        self.continues.pop();
        self.out.place(&again);
        counter.iter().filter(|_| !is_do).for_each(|counter| self.out.step("Addition", counter));
        self.out.place(&test);
        if is_do || is_rotated {
            check(self);
        }
        self.out.jump(&top);
        self.out.place(&end);
    }

    fn switch(&mut self, depth: usize) {
        let [first, second, default, end] = self.out.labels(["first", "second", "default", "end"]);
        self.table(&first, &second, &default);
        self.breaks.push(end.clone());
        for label in [first, second, default] {
            self.out.place(&label);
            self.arm(depth);
            if self.style == Style::UdonSharp || self.out.pick(4) < 3 {
                self.out.jump(&end);
            }
        }
        self.breaks.pop();
        self.out.place(&end);
    }

    fn table(&mut self, first: &str, second: &str, default: &str) {
        let subject = self.number(3);
        // Without one of its checks, the program may halt here.
        let unchecked = if self.style == Style::UdonSharp { 0 } else { self.out.pick(24) };
        for (choice, name, bound) in [(1, "GreaterThanOrEqual", 0), (2, "LessThanOrEqual", 3)] {
            if unchecked != choice || self.method > 1 {
                let is_inside = self.out.compare(name, &subject, bound);
                self.out.jump_unless(&is_inside, default);
            }
        }
        let targets = format!("{{ {first}, {default}, {second}, {first} }}");
        let table = self.out.slot("gintnl", "SystemUInt32Array", targets);
        let address = self.out.slot("intnl", ADDRESS, 0);
        self.out.call(
            &format!("{ADDRESS}Array.__Get__{INT}__{ADDRESS}"),
            &[&table, &subject, &address],
        );
        self.out.emit(format_args!("JUMP_INDIRECT, {address}"));
    }
}
