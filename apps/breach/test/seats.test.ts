import { afterAll, expect, it, onTestFinished } from 'vitest';
import { game } from '../src/rules/game.js';
import { startSite } from '../src/server/site.js';
import { startServer, startTabs } from './tabs.js';

const tabs = await startTabs({ width: 640, height: 360 });
afterAll(() => tabs.close());

async function openSite(options) {
  const folder = new URL('../dist/page/', import.meta.url);
  const site = await startSite({ host: '127.0.0.1', port: 0, seed: 1, folder, ...options });
  onTestFinished(() => site.close());
  return site.url;
}

/** Options for a site whose shift starts in this state. */
function startingAt(state) {
  const checkpoint = structuredClone(game.start({ seed: 1 }).captureCheckpoint());
  Object.assign(checkpoint.members.find(({ name }) => name === 'shift').checkpoint.header.state, state);
  return { configureRoom: () => ({ save: { checkpoint } }) };
}

const crewOf = (page) => page.locator('#crew li');
const heading = (page, name) => page.getByRole('heading', { name }).waitFor();
const ticketOf = (page) => page.evaluate(() => sessionStorage.getItem('breach:station'));

it('keeps a lone player and their shift across a reload and Back, under any name of the server', async () => {
  const url = await openSite();
  const page = await tabs.open(url.replace('127.0.0.1', 'station.test'));
  const ticket = await ticketOf(page);
  await page.reload();
  await page.getByText('Amber (you)').waitFor();
  const other = await tabs.open(url);
  await page.goto(`${url}style.css`);
  await crewOf(other).filter({ hasText: 'Away Amber' }).waitFor();
  await page.evaluate(() => history.back());
  await crewOf(other).filter({ hasText: 'Away' }).waitFor({ state: 'detached' });
  await page.getByText('Round trip').waitFor();
  expect([await ticketOf(page), await crewOf(other).count()]).toEqual([ticket, 2]);
});

it('says when the connection is cut, and when the seat has been given up meanwhile', async () => {
  const url = await openSite({ reconnectSeconds: 2 });
  const [sockets, line] = [[], { isCut: false }];
  const other = await tabs.open(url);
  const page = await tabs.open(url, (tab) =>
    tab.routeWebSocket(/station$/, (socket) =>
      line.isCut ? socket.close() : sockets.push(socket, socket.connectToServer()),
    ),
  );
  line.isCut = true;
  for (const socket of sockets) await socket.close();
  await heading(page, 'Connection lost');
  await other.getByText('Cyan').waitFor({ state: 'detached' });
  line.isCut = false;
  await heading(page, 'You were away for too long');
  await page.getByRole('button', { name: 'Carry on' }).click();
  await page.locator('#screen').waitFor({ state: 'hidden' });
  await other.getByText('Cyan').waitFor();
});

it('says that the shift is gone after the server has restarted, and offers a new one', async () => {
  let server = await startServer();
  onTestFinished(() => server.kill());
  const page = await tabs.open(server.url);
  const ticket = await ticketOf(page);
  await server.kill();
  server = await startServer(new URL(server.url).port);
  await heading(page, 'This shift is gone');
  await page.getByRole('button', { name: 'Start a new shift' }).click();
  await page.getByText('Open this address again').waitFor();
  expect(JSON.parse(await ticketOf(page)).matchId).not.toBe(JSON.parse(ticket).matchId);
});

it.each([
  ['Station saved!', 'with the station at 80%', { phase: 'won', wave: 5, integrity: 0.8 }],
  ['Station lost', 'in emergency 3 of 5', { phase: 'lost', wave: 3, integrity: 0 }],
])('shows "%s" on a screen of its own', async (title, text, state) => {
  const page = await tabs.open(await openSite(startingAt({ ...state, ticksLeft: 30_000 })));
  await heading(page, title);
  expect(await page.locator('#screen').innerText()).toMatch(
    new RegExp(`${text}.*A new shift begins in`, 's'),
  );
});

it('keeps the tasks of the worst emergency above the station', async () => {
  const page = await tabs.open(await openSite(startingAt({ wave: 4, ticksLeft: 0 })));
  await page.locator('#tasks li').nth(2).waitFor();
  const { tasksEnd, stationTop } = await page.evaluate(() => {
    const { width, height } = document.querySelector('canvas');
    const { data } = document.querySelector('canvas').getContext('2d').getImageData(0, 0, width, height);
    // Stars are single pixels, and the hull is a long bright line.
    const isHull = (y) =>
      Array.from({ length: width }, (_, x) => data[4 * (y * width + x) + 1]).filter((green) => green > 90)
        .length > 40;
    const ends = [...document.querySelectorAll('#tasks li')].map(
      (task) => task.getBoundingClientRect().bottom,
    );
    return {
      tasksEnd: Math.max(...ends),
      stationTop: Array.from({ length: height }, (_, y) => y).find(isHull),
    };
  });
  expect(tasksEnd).toBeLessThan(stationTop);
});
