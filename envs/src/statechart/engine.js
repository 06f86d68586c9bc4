// Runs a model's scripts as pure functions: the variables come in as JSON, and go out as JSON.
// They are the enumerable properties of the global object. What Seta offers is on its prototype,
// so a GraphWalker model may use those names for variables.
(isNative, sources) => {
  const evaluate = eval;
  const { parse, stringify } = JSON;
  let effects = [];
  const shared = {};

  const refuse = (cause) => {
    throw new Error(cause);
  };
  const isText = (value) => typeof value === "string" || Number.isFinite(value);
  const text = (value, what) =>
    isText(value) ? String(value).toWellFormed() : refuse(`${what} must be text, not ${value}`);

  const send = (command, id = "", words = "") => {
    command = text(command, "a command");
    effects.push({ send: { command, id: text(id, "an id"), text: text(words, "a label") } });
  };

  // Only the parts of the view that some script reads are kept among the variables, so that the
  // others do not multiply the states to search.
  const read = new Set();
  const mentions = /\bview\b(?:(?:\.([\w$]+)|\["([^"\\]*)"\])(\.\w+)?(\s*=(?!=))?)?/g;
  for (const [, word, quoted, key = "", isSet] of sources.matchAll(mentions)) {
    const id = word ?? quoted;
    if (!isSet) read.add(id === undefined ? "view" : `view.${id}${key}`);
  }
  const part = (id, key) =>
    ["visible", "text", "position"].includes(key)
      ? `view.${id}.${key}`
      : refuse(`view.${id} has no ${String(key)}, only visible, text and position`);
  const isKept = (id, name) => ["view", `view.${id}`, name].some((one) => read.has(one));
  const expect = (id, key, value) => {
    const name = part(id, key);
    if (value !== null) value = key === "visible" ? Boolean(value) : text(value, name);
    if (isKept(id, name)) shared[name] = value;
    effects.push({ [key]: [id, value] });
    return true;
  };
  const expected = (id, key) => {
    const name = part(id, key);
    return shared[name] ?? refuse(`${name} has not been set`);
  };
  const ownKeys = () => refuse("view cannot be listed or copied; name its parts");
  const object = (id) =>
    new Proxy({}, {
      get: (_, key) => expected(id, key),
      set: (_, key, value) => expect(id, key, value),
      ownKeys,
    });
  const view = new Proxy({}, {
    get: (_, id) => object(String(id)),
    set: (_, id, parts) => {
      if (typeof parts !== "object") refuse(`write view.${id}.text = ..., or view.${id}.visible`);
      const whole = { visible: null, text: null, position: null, ...parts };
      return Object.entries(whole).every(([key, value]) => expect(id, key, value));
    },
    ownKeys,
  });
  const global = new Proxy({}, {
    get: (_, name) => (name in shared ? shared[name] : refuse(`global.${String(name)} is not defined`)),
    set: (_, name, value) => Reflect.set(shared, name, value),
    has: (_, name) => name in shared,
  });
  Object.setPrototypeOf(globalThis, {
    send,
    trigger: (id) => send("trigger button", id),
    setText: (id, words) => send("set label value", id, text(words, "a label")),
    view,
    global,
  });
  Math.random = () => refuse("Math.random would give other tests each time; use a transition for each case");

  const names = (scope) => Object.keys(scope).filter((name) => typeof scope[name] !== "function");
  const plain = (key, value) => {
    const isPlain =
      typeof value === "object"
        ? value === null || Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype
        : isText(value) || typeof value === "boolean";
    return isPlain ? value : refuse(`${key} became ${String(value)}, and variables hold only what JSON can`);
  };
  // A variable that is declared but has no value is kept as an empty list.
  const save = (scope) => {
    const kept = {};
    for (const name of names(scope).sort()) {
      kept[name] = scope[name] === undefined ? [] : [plain(name, scope[name])];
    }
    return stringify(kept, plain);
  };
  const load = (scope, saved) => {
    for (const name of names(scope)) delete scope[name];
    for (const [name, [value]] of Object.entries(parse(saved))) scope[name] = value;
  };

  const act = (source, own, common) => {
    load(globalThis, own);
    load(shared, common);
    effects = [];
    const value = evaluate(source);
    if (isNative && Object.hasOwn(globalThis, "view")) refuse("set the parts of view, not view itself");
    return [value, save(globalThis), save(shared)];
  };
  return {
    parse: (source) => void new Function(source),
    act: (...given) => [...act(...given).slice(1), stringify(effects)],
    holds: (source, own, common) => {
      const [value, ...after] = act(source, own, common);
      if (after[0] !== own || after[1] !== common || effects.length > 0) {
        refuse("a guard may change nothing; is an = meant to be ==?");
      }
      const isAnswer = value !== undefined && typeof value !== "function";
      return isAnswer ? Boolean(value) : refuse("it gives neither true nor false");
    },
  };
};
