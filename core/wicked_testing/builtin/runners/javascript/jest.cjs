// Records jest, with a reporter that is added after jest has set up the user's.
'use strict';

const { only } = require('./filter.cjs');
const { around, whenLoaded } = require('./patch.cjs');
const { Recording, describeError, settings, testName } = require('./record.cjs');

function hook(program) {
  if (!settings.results.jest) return;
  if (program.endsWith('processChild.js')) {
    const parents = Recording.ofParent('jest');
    if (parents) noteTestsMeantToFail(parents);
    return;
  }
  if (only) process.argv.splice(2, 0, '--passWithNoTests=true');
  whenLoaded(/\/@jest\/core\/build\/index\.js$/, ({ exports: core }) => {
    // The class is not exported, so an empty scheduler is made to reach it.
    core
      .createTestScheduler({ reporters: [] }, {})
      .then((scheduler) => around(Object.getPrototypeOf(scheduler), 'scheduleTests', begin))
      .catch(() => {});
  });
}

function begin(scheduler, given) {
  const recording = Recording.start('jest');
  recording.guard(() => {
    // This is after --shard and the user's own patterns have chosen the files.
    if (only) given[0] = narrow(scheduler, given[0]);
    let waiting = given[0].length;
    scheduler.addReporter({
      onTestFileResult: recording.guard((test, result) => {
        waiting--;
        recordFile(recording, result);
      }),
      onRunComplete: recording.guard(() => recording.end(waiting <= 0)),
      getLastError() {},
    });
    noteTestsMeantToFail(recording);
  })();
}

function narrow(scheduler, tests) {
  const wanted = tests.filter((test) => only.wantsFile(test.path));
  const config = scheduler._globalConfig;
  const pattern = only.titlePattern(wanted.map((test) => test.path), config.testNamePattern);
  const testNamePattern = pattern || config.testNamePattern;
  // A part of the tests cannot reach the coverage that is asked of them all. Older versions have the reporter already.
  scheduler._globalConfig = Object.freeze({ ...config, testNamePattern, coverageThreshold: undefined });
  for (const reporter of scheduler._dispatcher._reporters) {
    if (reporter.constructor.name === 'CoverageReporter') scheduler.removeReporter(reporter.constructor);
  }
  return wanted;
}

function recordFile(recording, { testFilePath: path, testResults, testExecError: error }) {
  for (const test of testResults) {
    const message = test.status === 'failed' ? test.failureMessages.join('\n') : undefined;
    recording.test(path, [...test.ancestorTitles, test.title], outcomeOf(test), { ms: test.duration, message });
  }
  if (error) {
    const message = error.message && !error.stack?.includes(error.message) ? describeError(error) : error.stack;
    recording.test(path, [], 'failed', { message, isOutput: true, broken: !testResults.length });
  }
}

function outcomeOf(test) {
  if (test.status === 'failed') return 'failed';
  if (test.status !== 'passed') return 'skipped';
  if (test.failing) return 'expected-failure';
  return test.invocations > 1 ? 'passed-on-retry' : 'passed';
}

// jest 29 reports test.failing as a plain pass. Only the state inside the test's sandbox knows better.
function noteTestsMeantToFail(recording) {
  whenLoaded(/\/jest-circus\/(build\/)?runner\.js$/, (module) => {
    if (typeof module.exports !== 'function') return;
    around(module, 'exports', (self, [, , environment, , path]) => (running) => {
      const sandbox = environment.global;
      const visit = (block, titles) => {
        for (const child of block.children) {
          const own = [...titles, child.name];
          if (child.children) visit(child, own);
          else if (child.failing) recording.note('meant-to-fail', { name: testName(path, own) });
        }
      };
      running
        .then(() => {
          const key = Object.getOwnPropertySymbols(sandbox).find((each) => each.description === 'JEST_STATE_SYMBOL');
          visit(sandbox[key].rootDescribeBlock, []);
        })
        .catch(() => {});
    });
  });
}

module.exports = { hook };
