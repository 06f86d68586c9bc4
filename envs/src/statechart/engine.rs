//! Guards and actions in QuickJS, which is built without any way to reach files, the network or
//! the clock.

use super::{Model, Script};
use crate::InputError;
use rquickjs::context::EvalOptions;
use rquickjs::context::intrinsic::{Eval, Json, MapSet, Proxy, RegExp, RegExpCompiler};
use rquickjs::{
    CatchResultExt, CaughtError, Context, Ctx, FromJs, Function, Object, Persistent, Runtime,
};
use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

const MOST_MEMORY: usize = 128 << 20;
const MOST_STACK: usize = 512 << 10;
/// QuickJS asks whether to stop after each 10,000 calls and turns of a loop.
const MOST_POLLS: u64 = 500;
/// For loops whose every turn is slow.
const LONGEST: Duration = Duration::from_secs(5);

/// Variables as JSON: those of the script's diagram, and those of `global`.
pub(super) type Variables<'a> = [&'a str; 2];

pub(super) struct Engine {
    /// For each diagram that has scripts. The functions of `engine.js` go before their context.
    scopes: Vec<Option<(Persistent<Object<'static>>, Context)>>,
    meter: Rc<Meter>,
}

struct Meter {
    polls: Cell<u64>,
    /// The count of polls and the time at which the present script began.
    began: Cell<(u64, Instant)>,
    has_stopped: Cell<bool>,
}

impl Meter {
    fn should_stop(&self) -> bool {
        self.polls.update(|polls| polls + 1);
        let (polls, time) = self.began.get();
        let is_over = self.polls.get() - polls > MOST_POLLS || time.elapsed() > LONGEST;
        self.has_stopped.set(is_over);
        is_over
    }
}

impl Engine {
    /// Fails on the first script that does not parse.
    pub fn new(model: &Model) -> Result<Self, InputError> {
        let broken = |_| {
            let most = MOST_MEMORY >> 20;
            model.fault(format!(
                "its diagrams with scripts are over the limit of {most} MiB"
            ))
        };
        let runtime = Runtime::new().map_err(broken)?;
        runtime.set_memory_limit(MOST_MEMORY);
        runtime.set_max_stack_size(MOST_STACK);
        let meter = Rc::new(Meter {
            polls: Cell::new(0),
            began: Cell::new((0, Instant::now())),
            has_stopped: Cell::new(false),
        });
        let watching = meter.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || watching.should_stop())));
        let mut engine = Self {
            scopes: model.diagrams.iter().map(|_| None).collect(),
            meter,
        };
        let sources = model.scripts.iter().map(|script| script.source.as_str());
        let viewing: Vec<_> = sources.filter(|source| source.contains("view")).collect();
        let viewing = viewing.join("\n;");
        for script in &model.scripts {
            if engine.scopes[script.diagram].is_none() {
                let is_native = model.diagrams[script.diagram].is_native;
                engine.scopes[script.diagram] =
                    Some(scope(&runtime, is_native, &viewing).map_err(broken)?);
            }
            engine.call::<()>("parse", script, ["", ""], "does not parse")?;
        }
        Ok(engine)
    }

    pub fn holds(&self, guard: &Script, variables: Variables) -> Result<bool, InputError> {
        self.call("holds", guard, variables, "fails")
    }

    /// The two sets of variables afterwards, and the effects, all as JSON.
    pub fn act(&self, action: &Script, variables: Variables) -> Result<Vec<String>, InputError> {
        self.call("act", action, variables, "fails")
    }

    /// How much has been run, in tens of thousands of calls and turns of a loop.
    pub fn work(&self) -> u64 {
        self.meter.polls.get()
    }

    fn call<T: for<'js> FromJs<'js>>(
        &self,
        function: &str,
        script: &Script,
        [own, common]: Variables,
        verb: &str,
    ) -> Result<T, InputError> {
        let (functions, context) = self.scopes[script.diagram]
            .as_ref()
            .expect("every diagram with a script has a scope");
        self.meter.began.set((self.work(), Instant::now()));
        context.with(|context| {
            let called = functions.clone().restore(&context).and_then(|functions| {
                let function: Function = functions.get(function)?;
                function.call((script.source.as_str(), own, common))
            });
            called.catch(&context).map_err(|error| {
                script.fault(&match error {
                    _ if self.meter.has_stopped.take() => "does not end".to_owned(),
                    CaughtError::Exception(thrown) => {
                        format!("{verb}: {:.300}", thrown.message().unwrap_or_default())
                    }
                    other => format!("{verb}: {:.300}", other.to_string().trim()),
                })
            })
        })
    }
}

/// `viewing` has all scripts that may use the view.
fn scope(
    runtime: &Runtime,
    is_native: bool,
    viewing: &str,
) -> rquickjs::Result<(Persistent<Object<'static>>, Context)> {
    let context = Context::custom::<(Eval, Json, MapSet, Proxy, RegExp, RegExpCompiler)>(runtime)?;
    let functions = context.with(|context: Ctx| {
        let mut options = EvalOptions::default();
        options.strict = false;
        let ready: Function = context.eval_with_options(include_str!("engine.js"), options)?;
        let functions: Object = ready.call((is_native, viewing))?;
        rquickjs::Result::Ok(Persistent::save(&context, functions))
    })?;
    Ok((functions, context))
}
