// Records vitest, from the state that it holds when a run ends. Its reporters are not touched.
'use strict';

const { readdirSync } = require('fs');
const { join } = require('path');
const { pathToFileURL } = require('url');
const { only } = require('./filter.cjs');
const { around } = require('./patch.cjs');
const { Recording, describeError, settings } = require('./record.cjs');

function hook(program) {
  if (!settings.results.vitest || process.argv.some((each) => /^(-v|-h|--version|--help)$/.test(each))) return;
  const chunks = join(program.replace(/\/(vitest\.mjs|dist\/cli\.js)$/, ''), 'dist', 'chunks');
  const chunk = readdirSync(chunks).find((name) => /^cli-api\..*\.js$/.test(name));
  const url = pathToFileURL(join(chunks, chunk));
  // The command imports this module too, and then starts a server before it runs a test, so this comes in time.
  setImmediate(() => import(url).then(patch).catch(() => {}));
}

function patch(exported) {
  const { prototype } = Object.values(exported).find((each) => each?.prototype?.runFiles);
  if (only) {
    around(prototype, 'start', ({ config }) => {
      config.passWithNoTests = true;
      // A part of the tests cannot reach the coverage that is asked of them all.
      config.coverage.thresholds = undefined;
    });
  }
  const { runFiles } = prototype;
  prototype.runFiles = async function (all, ...rest) {
    const recording = begin(this);
    if (!recording) return runFiles.call(this, all, ...rest);
    const specs = only ? await narrow(this, all).catch(() => all) : all;
    try {
      return await runFiles.call(this, specs, ...rest);
    } finally {
      recording.guard(recordRun)(recording, this, specs);
    }
  };
}

function begin(vitest) {
  try {
    return vitest.mode === 'benchmark' ? null : Recording.start('vitest');
  } catch {
    return null;
  }
}

async function narrow(vitest, all) {
  const { config } = vitest;
  let specs = all;
  // The shard is of all files, and not of those that are left. From version 5 it is chosen before this.
  if (config.shard && !vitest._shardSpecifications) {
    specs = await new config.sequence.sequencer(vitest).shard(all);
    config.shard = undefined;
  }
  specs = specs.filter((spec) => only.wantsFile(spec.moduleId));
  const pattern = only.titlePattern(specs.map((spec) => spec.moduleId), config.testNamePattern?.source);
  if (pattern) vitest.configOverride.testNamePattern = new RegExp(pattern, config.testNamePattern?.flags);
  return specs;
}

function recordRun(recording, vitest, specs) {
  const paths = new Set(specs.map((spec) => spec.moduleId));
  // A file that belongs to another shard is known, but has neither tests nor a result.
  const files = vitest.state.getFiles().filter((file) => paths.has(file.filepath));
  for (const file of files) recordSuite(recording, file.filepath, file, []);
  if (!vitest.config.dangerouslyIgnoreUnhandledErrors) {
    for (const error of vitest.state.getUnhandledErrors()) {
      recording.test(error?.VITEST_TEST_PATH, ['unhandled error'], 'failed', { message: describeError(error) });
    }
  }
  recording.end(!vitest.isCancelling);
}

function recordSuite(recording, path, suite, titles) {
  for (const task of suite.tasks) {
    const own = [...titles, task.name];
    if (task.tasks) recordSuite(recording, path, task, own);
    else recordTest(recording, path, task, own, suite.result?.state === 'fail');
  }
  if (suite.result?.state === 'fail' && suite.result.errors?.length) {
    const broken = !titles.length && !suite.tasks.length;
    recording.test(path, titles, 'failed', { message: explain(suite.result), broken });
  }
}

function recordTest(recording, path, { result, mode, fails }, titles, suiteFailed) {
  const ms = result?.duration;
  if (result?.state === 'fail') {
    recording.test(path, titles, 'failed', { ms, message: explain(result) });
  } else if (result?.state === 'pass') {
    const passed = result.retryCount > 0 ? 'passed-on-retry' : 'passed';
    recording.test(path, titles, fails ? 'expected-failure' : passed, { ms });
  } else if (suiteFailed || [mode, result?.state].some((each) => each === 'skip' || each === 'todo')) {
    recording.test(path, titles, 'skipped', { message: result?.note });
  } else {
    recording.end(false); // Its worker died.
  }
}

function explain({ errors = [] }) {
  return [...new Set(errors.map(describeError))].join('\n');
}

module.exports = { hook };
