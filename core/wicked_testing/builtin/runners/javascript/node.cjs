// Records node's own runner: `node --test`, its run() function, and a test file that is started directly.
'use strict';

const { asked, only } = require('./filter.cjs');
const { around, attempt } = require('./patch.cjs');
const { Recording, describeError, fileName, settings } = require('./record.cjs');

const LONGEST_OUTPUT = 20000;
const FILTERED = 'WICKED_TESTING_JS_FILTERED';

function hook(first, stream) {
  if (!settings.results.node || !require('worker_threads').isMainThread) return;
  let prototype = Object.getPrototypeOf(first);
  while (!Object.hasOwn(prototype, 'createSubtest')) prototype = Object.getPrototypeOf(prototype);
  const parents = process.env.NODE_TEST_CONTEXT && Recording.ofParent('node');
  if (parents) {
    watchForEarlyExit(parents, first, stream);
    if (asked && process.env[FILTERED] === parents.path) skipOtherTests(prototype, asked, process.argv[1]);
    return;
  }
  const recording = Recording.start('node');
  // With --test, the arguments are no one file, and a test that runs in this very process goes by where it is written.
  const entry = process.execArgv.includes('--test') ? '' : process.argv[1];
  const listener = new Listener(recording, entry);
  around(prototype, 'createSubtest', () => recording.guard((test) => listener.follow(test)));
  stream.on('test:start', recording.guard((data) => listener.start(data)));
  stream.on('test:pass', recording.guard((data) => listener.finish(data, true)));
  stream.on('test:fail', recording.guard((data) => listener.finish(data, false)));
  process.on('exit', recording.guard((code) => listener.exit(first.root, code)));
  if (only) {
    process.env[FILTERED] = recording.path;
    skipOtherTests(prototype, only, entry);
    leaveOutOtherFiles(prototype);
  }
}

// The parent takes a file that exits with 0 for a pass, whatever it had still to run or to send.
function watchForEarlyExit(recording, first, stream) {
  const file = fileName(process.argv[1]);
  let count = 0;
  const countTest = recording.guard((data) => {
    if (data.details.type !== 'suite') count++;
  });
  stream.on('test:pass', countTest).on('test:fail', countTest);
  process.on('exit', recording.guard((code) => {
    if (first.root.reported) return;
    const waiting = first.root.subtests.filter((test) => !test.finished);
    // A file that throws as it loads has tests that never began. It is reported as broken.
    if (waiting.some((test) => code === 0 || test.startTime)) recording.end(false);
    else recording.note('sent', { file, count });
  }));
}

function leaveOutOtherFiles(prototype) {
  const { createSubtest } = prototype;
  prototype.createSubtest = function (Factory, path, ...rest) {
    if (attempt(() => Factory.name === 'FileTest' && !only.wantsFile(path))) return { start: async () => {} };
    return createSubtest.call(this, Factory, path, ...rest);
  };
}

function skipOtherTests(prototype, filter, entry) {
  around(prototype, 'createSubtest', () => (test) => {
    if (test.constructor.name !== 'Test' || test.skipped) return;
    const line = [];
    for (let each = test; each.parent; each = each.parent) line.unshift(each);
    if (filter.wantsTest(entry || test.loc.file, line.map((each) => each.name))) return;
    test.fn = () => {};
    test.expectedAssertions = undefined;
    test.skip('not asked for');
  });
}

class Listener {
  constructor(recording, entry) {
    this.recording = recording;
    this.entry = entry;
    this.titles = [];
    this.files = new Map(); // by the name under which the runner reports a file's process
    this.sources = new WeakMap(); // the file that sent each event
    this.failed = false;
  }

  // An event names the file in which test() was called, which may be a helper. A test belongs to the file that ran.
  follow(test) {
    if (test.constructor.name !== 'FileTest') return;
    const file = { path: test.loc?.file || test.name, output: '', hasTests: false };
    this.files.set(test.name, file);
    around(test, 'addToReport', (self, [{ type, data }]) => {
      this.sources.set(data, file);
      if (type === 'test:stderr' || (type === 'test:diagnostic' && /^(Error|Warning)/.test(data.message))) {
        file.output = `${file.output}${data.message.trimEnd()}\n`.slice(-LONGEST_OUTPUT);
      }
    });
  }

  start({ nesting, name }) {
    this.titles.length = nesting;
    this.titles.push(name);
  }

  finish(data, passed) {
    const source = this.sources.get(data);
    const { error, type, duration_ms: ms } = data.details;
    const path = source?.path || this.entry || data.file;
    const isFile = data.nesting === 0 && /\.[cm]?[jt]sx?$/.test(data.name) && fileName(data.name) === fileName(data.file);
    if (!source && this.files.has(data.name)) {
      if (!passed) this.failFile(this.files.get(data.name), error);
      return;
    }
    if (source) source.hasTests = true;
    const outcome = outcomeOf(data, passed);
    this.failed ||= outcome === 'failed';
    if (isFile && (!source || error?.failureType === 'hookFailed')) {
      // A hook outside any suite, or a file that runs in this process, is reported under the file's path.
      const broken = error?.failureType !== 'hookFailed';
      if (!passed) this.recording.test(path, [], 'failed', { message: explain(error), broken });
    } else if (type !== 'suite' || (outcome === 'failed' && error?.failureType !== 'subtestsFailed')) {
      const reason = [data.skip, data.todo].find((each) => typeof each === 'string');
      const message = outcome === 'failed' ? explain(error) : reason;
      this.recording.test(path, [...this.titles.slice(0, data.nesting), data.name], outcome, { ms, message });
    }
  }

  failFile(file, error) {
    this.failed = true;
    const stopped = Boolean(error.signal) || error.failureType !== 'testCodeFailure';
    const ending = error.signal ? `It was ended by ${error.signal}` : `It exited with code ${error.exitCode}`;
    const cause = error.exitCode === undefined ? explain(error) : ending;
    const message = stopped ? `${cause}\n${file.output}` : file.output || cause;
    this.recording.test(file.path, [], 'failed', { message, isOutput: !stopped, broken: !stopped && !file.hasTests });
    if (stopped) this.recording.end(false);
  }

  exit(root, code) {
    // With no process for each file, an error outside any test shows only in the root's own notes.
    const errors = root.diagnostics.filter((line) => /^Error/.test(line));
    if (code && !this.failed && errors.length) {
      this.recording.test(this.entry, ['unhandled error'], 'failed', { message: errors.join('\n') });
    }
    this.recording.end(root.reported || (!this.files.size && root.subtests.every((test) => test.finished)));
  }
}

function outcomeOf(data, passed) {
  const has = (directive) => directive !== undefined && directive !== false;
  if (has(data.todo)) return 'skipped';
  if (!passed) return 'failed';
  // With --test-rerun-failures, a test that passed in an earlier run is not run again.
  if (has(data.skip) || data.details.passed_on_attempt !== undefined) return 'skipped';
  if (has(data.expectFailure)) return 'expected-failure';
  return data.details.attempt > 0 ? 'passed-on-retry' : 'passed';
}

function explain(error) {
  return describeError(error?.code === 'ERR_TEST_FAILURE' ? (error.cause ?? error.message) : error);
}

module.exports = { hook };
