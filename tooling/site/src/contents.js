/**
 * The sidebar, from the manual's contents page: a section for each heading, and in it each page that it links to.
 * @param {string} markdown
 * @returns {import('vitepress').DefaultTheme.SidebarItem[]}
 */
export function sidebarOf(markdown) {
  return markdown
    .split(/^## /m)
    .slice(1)
    .map((section, index) => ({
      text: section.slice(0, section.indexOf('\n')),
      collapsed: index > 0,
      items: Array.from(section.matchAll(/^- \[(.+?)\]\((.+?)\.md\)/gm), ([, text = '', page = '']) => ({
        text,
        link: `/${page.replace(/README$/, '')}`,
      })),
    }));
}
