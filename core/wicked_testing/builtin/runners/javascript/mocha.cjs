// Records mocha, by listening to the same events as its reporters.
'use strict';

const { readFileSync } = require('fs');
const { only } = require('./filter.cjs');
const { around, whenLoaded } = require('./patch.cjs');
const { Recording, describeError, fileName, settings } = require('./record.cjs');

const DECLARES_TESTS = /(?<![.\w])(describe|context|suite|it|specify|test)(\.\w+)?\s*\(/;

function hook() {
  if (!settings.results.mocha) return;
  whenLoaded(/\/mocha\/lib\/mocha\.js$/, ({ exports: { prototype } }) => {
    let commands; // A test may make a Mocha of its own, whose tests are not the project's.
    let recording;
    // mocha may start itself again with node's options, so the recording begins only when there are files to load.
    const begin = (mocha) => {
      if (!commands) {
        commands = mocha;
        recording = Recording.start('mocha');
        if (only) recording.guard(leaveOutOtherFiles)(mocha);
      }
      return mocha === commands;
    };
    around(prototype, 'loadFilesAsync', (mocha) => begin(mocha) && watchLoading(mocha, recording));
    around(prototype, 'run', (mocha) => {
      if (!begin(mocha)) return undefined;
      if (only) recording.guard(leaveOutOtherTests)(mocha);
      return recording.guard((runner) => listen(mocha, runner, recording));
    });
  });
}

// A file that is given with --file, or that declares no test, may set up the others.
function leaveOutOtherFiles(mocha) {
  const setup = [].concat(mocha.options.file || []).map(fileName);
  const isSetup = (path) => setup.includes(fileName(path)) || !DECLARES_TESTS.test(readFileSync(path, 'utf8'));
  const inParallel = mocha.options.parallel;
  mocha.files = mocha.files.filter((path) => only.wantsFile(path) || (!inParallel && isSetup(path)));
  mocha.options.failZero = false;
}

// With --parallel the tests are loaded elsewhere, so whole files run.
function leaveOutOtherTests(mocha) {
  if (mocha.suite.hasOnly()) mocha.suite.filterOnly();
  const isWanted = (test) => only.wantsTest(test.file, test.titlePath());
  const prune = (suite) => {
    suite.tests = suite.tests.filter(isWanted);
    suite._onlyTests = [];
    suite._onlySuites = [];
    suite.suites.forEach(prune);
  };
  prune(mocha.suite);
}

function watchLoading(mocha, recording) {
  let loading;
  mocha.suite.on('pre-require', (context, path) => {
    loading = path;
  });
  const fail = recording.guard((error) => {
    recording.test(loading, [], 'failed', { message: describeError(error), broken: true });
    recording.end(mocha.files.length === 1); // One such file stops all the others.
  });
  // In line, since a second listener on the promise would cut short the stack trace that mocha prints.
  return (loaded) =>
    loaded.catch((error) => {
      fail(error);
      throw error;
    });
}

function listen(mocha, runner, recording) {
  const ids = new Map(); // A test that has passed can still fail.
  const on = (event, action) => runner.on(event, recording.guard(action));
  const record = (test, outcome, message) => {
    if (!ids.has(test)) ids.set(test, ids.size);
    const id = test.type === 'hook' ? undefined : ids.get(test);
    recording.test(test.file || test.parent?.file, test.titlePath(), outcome, { id, ms: test.duration, message });
  };
  on('pass', (test) => {
    if (mocha.options.dryRun) record(test, 'skipped', 'not run, because of --dry-run');
    else record(test, test.currentRetry() > 0 ? 'passed-on-retry' : 'passed');
  });
  on('pending', (test) => record(test, 'skipped'));
  on('fail', (test, error) => record(test, 'failed', describeError(error)));
  on('end', () => recording.end(!(mocha.suite.bail() && runner.failures && runner.stats.tests < runner.total)));
}

module.exports = { hook };
