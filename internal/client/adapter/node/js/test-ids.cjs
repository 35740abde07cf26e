// No runner here gives a test an id that outlasts a change of its position, so the id is made from its titles.
'use strict';

/** @returns {(titles: string) => string} gives the ids of one file's tests, in the order in which they were declared */
function idMaker() {
  /** @type {Map<string, number>} */
  const uses = new Map();
  return (titles) => {
    let id = titles;
    let count = uses.get(titles);
    if (count !== undefined) {
      while (uses.has(id)) id = `${titles} #${++count}`;
      uses.set(titles, count);
    }
    uses.set(id, 1);
    return id;
  };
}

module.exports = { idMaker };
