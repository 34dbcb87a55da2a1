// Which tests are to run, when only some are asked for.
'use strict';

const { fileName, nested, settings, testName } = require('./record.cjs');

class Filter {
  constructor({ files, names }) {
    // A file that did not load has a result with the file's own name.
    this.whole = new Set([...files, ...names]);
    this.names = names;
    this.above = new Set();
    for (const name of names) {
      const parts = name.split(' > ');
      for (let count = 1; count < parts.length; count++) this.above.add(parts.slice(0, count).join(' > '));
    }
  }

  wantsFile(path) {
    return this.wantsTest(path, []);
  }

  // A test is also wanted for the sake of a test inside it, and when it is inside one that is wanted.
  wantsTest(path, titles) {
    if (this.above.has(testName(path, titles)) || this.whole.has(fileName(path))) return true;
    return titles.some((title, index) => this.whole.has(testName(path, titles.slice(0, index + 1))));
  }

  // For a runner that takes one pattern for all files. There is none when one of them is wanted whole.
  titlePattern(paths, usersPattern) {
    const files = paths.map(fileName);
    if (!files.length || files.some((file) => this.whole.has(file))) return null;
    const titles = files.flatMap((file) =>
      this.names.filter((name) => name.startsWith(`${file} > `)).map((name) => name.slice(file.length + 3)),
    );
    const choices = titles.map((title) => title.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/ > /g, ' (?:> )?'));
    return `^${usersPattern ? `(?=[^]*?(?:${usersPattern}))` : ''} ?(?:${choices.join('|')})$`;
  }
}

const asked = settings.only && new Filter(settings.only);

// A runner that a test starts runs all that the test asks of it.
module.exports = { asked, only: nested ? null : asked };
