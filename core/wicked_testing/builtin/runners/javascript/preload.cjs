// Every node process of a run loads this first. It loads more only in a test runner, and it never throws.
'use strict';

const RUNNERS = [
  [/\/vitest\/(vitest\.mjs|dist\/cli\.js)$/, './vitest.cjs'],
  [/\/jest(-cli)?\/bin\/jest\.js$|\/jest-worker\/build\/workers\/processChild\.js$/, './jest.cjs'],
  [/\/mocha\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.js)$/, './mocha.cjs'],
];

function hookProgram() {
  const started = process.argv[1] || '';
  if (!/(vitest|jest|mocha|\/cli|processChild)(\.m?js)?$/.test(started)) return;
  if (!require('worker_threads').isMainThread) return;
  const program = require('fs').realpathSync(started);
  const found = RUNNERS.find(([pattern]) => pattern.test(program));
  if (found) require(found[1]).hook(program);
}

// node's own runner has no program, and no way to add a reporter without changing the user's. But each of its tests
// is an AsyncResource that is given the stream of results as `reporter`, so the first such assignment shows both.
function watchForNodeTests() {
  const { prototype } = require('async_hooks').AsyncResource;
  Object.defineProperty(prototype, 'reporter', {
    configurable: true,
    set(value) {
      Reflect.defineProperty(this, 'reporter', { value, configurable: true, enumerable: true, writable: true });
      attempt(() => {
        if (value.constructor.name !== 'TestsStream' || this.constructor.name === 'TestHook') return;
        delete prototype.reporter;
        require('./node.cjs').hook(this, value);
      });
    },
  });
}

function attempt(action) {
  try {
    action();
  } catch {
    // The command runs as it would have, and its console is read instead.
  }
}

function watchLines() {
  if (require('fs').existsSync(`${__dirname}/lines`)) require('./lines.cjs').watch();
}

attempt(watchLines);
attempt(hookProgram);
attempt(watchForNodeTests);
