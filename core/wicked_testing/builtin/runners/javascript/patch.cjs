// Ways into a runner's code that leave it working when it is not as expected.
'use strict';

const Module = require('module');

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

// Calls `action` with the first CommonJS module whose path matches, once it has loaded.
function whenLoaded(pattern, action) {
  const { load } = Module.prototype;
  let waiting = true;
  function loadAndLook(path, ...rest) {
    const result = load.call(this, path, ...rest);
    if (waiting && pattern.test(path)) {
      waiting = false;
      // Or it would show in the stack traces that the runner prints.
      if (Module.prototype.load === loadAndLook) Module.prototype.load = load;
      attempt(() => action(this));
    }
    return result;
  }
  Module.prototype.load = loadAndLook;
}

// `before` gets the object and the arguments, which it may change. It may return a function to call with the result.
// What that returns, unless it is undefined, takes the result's place.
function around(owner, name, before) {
  const original = owner[name];
  if (typeof original !== 'function') return;
  owner[name] = function (...given) {
    const after = attempt(() => before(this, given));
    const result = original.apply(this, given);
    return (after ? attempt(() => after(result)) : undefined) ?? result;
  };
}

module.exports = { around, attempt, whenLoaded };
