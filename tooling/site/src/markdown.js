import { posix } from 'node:path';

/** @typedef {import('vitepress').MarkdownRenderer} MarkdownRenderer */

/**
 * A picture whose title is `scene: name` becomes the viewer, on that built-in scene.
 * @param {MarkdownRenderer} markdown
 * @returns {void}
 */
export function embedScenes(markdown) {
  const { rules } = markdown.renderer;
  const drawPicture = /** @type {NonNullable<typeof rules.image>} */ (rules.image);
  rules.image = (tokens, at, options, env, renderer) => {
    const scene = /^scene: ([\w-]+)$/.exec(tokens[at]?.attrGet('title') ?? '')?.[1];
    if (!scene) return drawPicture(tokens, at, options, env, renderer);
    const page = posix.relative(posix.dirname(env.relativePath), 'viewer-app/index.html');
    const title = markdown.utils.escapeHtml(tokens[at]?.content ?? '');
    return `<iframe class="scene" loading="lazy" title="${title}" src="${page}?scene=${scene}"></iframe>`;
  };
}

/**
 * Fits links that are written for the repository to the site. A folder's README is its index there, and a file
 * outside the manual is not there at all, so its link becomes its path.
 * @param {MarkdownRenderer} markdown
 * @returns {void}
 */
export function fitLinks(markdown) {
  markdown.core.ruler.push('fit-links', ({ tokens, env }) => {
    for (const children of tokens.map((token) => token.children ?? [])) {
      children.forEach((token, at) => {
        const address = token.type === 'link_open' ? token.attrGet('href') : null;
        if (address === null || /^(\w+:|#)/.test(address)) return;
        token.attrSet('href', address.replace(/README\.md/, 'index.md'));
        const path = posix.join('docs', posix.dirname(env.relativePath ?? ''), address);
        const close = children.slice(at).find(({ type }) => type === 'link_close');
        if (path.startsWith('docs/') || !close) return;
        Object.assign(token, { type: 'text', content: '' });
        Object.assign(close, { type: 'text', content: ` (${path} in the repository)` });
      });
    }
  });
}
