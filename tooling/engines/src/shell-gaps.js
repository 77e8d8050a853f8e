// Debian's SpiderMonkey 102 predates ES2023's array methods, which packages use. None of them does arithmetic.

/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
const methods = {
  findLastIndex(test) {
    let index = this.length - 1;
    while (index >= 0 && !test(this[index], index, this)) index--;
    return index;
  },
  findLast(test) {
    return this[this.findLastIndex(test)];
  },
  toReversed() {
    return this.slice().reverse();
  },
  toSorted(compare) {
    return this.slice().sort(compare);
  },
  toSpliced(...args) {
    const copy = this.slice();
    copy.splice(...args);
    return copy;
  },
  with(index, value) {
    const copy = this.slice();
    copy[index < 0 ? index + copy.length : index] = value;
    return copy;
  },
};

for (const prototype of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype)]) {
  for (const [name, value] of Object.entries(methods)) {
    if (!(name in prototype))
      Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
}

// Nor has the shell these two, which the PNG library makes as it loads. They know only UTF-8.
const shell = /** @type {any} */ (globalThis);
shell.TextEncoder ??= class {
  /** @param {string} text */
  encode(text) {
    return Uint8Array.from(unescape(encodeURIComponent(text)), (char) => char.charCodeAt(0));
  }
};
shell.TextDecoder ??= class {
  /** @param {Uint8Array} bytes */
  decode(bytes) {
    return decodeURIComponent(Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, '0')}`).join(''));
  }
};
