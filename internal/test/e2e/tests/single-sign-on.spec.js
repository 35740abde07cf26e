import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { test as base, expect, expectAccessible, signIn } from '../support/fixtures.js';
import { IdentityProvider } from '../support/provider.js';
import { BINARY, cleanEnv, OWNER, startServer } from '../support/server.js';

const test = base.extend({
  provider: [
    async ({}, use) => {
      const provider = new IdentityProvider();
      provider.people.set('owner', { email: OWNER.email, email_verified: true, groups: ['platform', 'qa-leads'] });
      await provider.up();
      await use(provider);
      await provider.down();
    },
    { scope: 'worker' },
  ],
  // The server starts while its provider is away.
  server: [
    async ({ provider }, use) => {
      await provider.down();
      const server = await startServer({ env: provider.env });
      provider.register(server.url);
      await provider.up();
      await use(server);
      await server.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  /** The claims of someone new at the provider, with their user name as `user`. */
  person: async ({ provider }, use) => {
    const user = randomUUID().slice(0, 8);
    const person = { user, name: `Tester ${user}`, email: `${user}@example.com`, email_verified: true, groups: [] };
    await use(provider.people.set(user, person).get(user));
  },
});

test.use({ signedIn: false });
test.afterEach(({ provider }) => provider.up());

const toProvider = (page) => page.getByRole('link', { name: 'Continue with single sign-on' }).click();

async function logIn(page, user) {
  await page.getByLabel('User name').fill(user);
  await page.getByRole('button', { name: 'Log in' }).click();
}

/** Opens a page in a browser that knows nobody, and goes through the provider. */
async function enter(page, address, user) {
  await page.context().clearCookies();
  await page.goto(address);
  await toProvider(page);
  await logIn(page, user);
}

async function addMapping(page, project, group, role) {
  const dialog = page.getByRole('dialog');
  await page.getByRole('link', { name: 'Add mapping' }).click();
  await dialog.getByLabel('Name').fill(group);
  await dialog.getByLabel('Project').selectOption(project.slug);
  await dialog.getByLabel('Role').selectOption(role);
  await dialog.getByRole('button', { name: 'Add mapping' }).click();
  await expect(page.getByRole('row', { name: group })).toContainText(role);
}

/** The browser logs the 503 of a provider that is away. */
async function expectAway(page, browserErrors) {
  await expect(page.getByRole('alert')).toContainText('it refused the connection');
  await expect.poll(() => browserErrors).toEqual([expect.stringContaining('503')]);
  browserErrors.length = 0;
}

test('a first sign-in gets the role of a group, and follows it as it changes', async ({ page, project, person }) => {
  const [testers, leads] = [`testers-${project.slug}`, `leads-${project.slug}`];
  await signIn(page);
  await page.goto('/admin/sso');
  await addMapping(page, project, testers, 'Member');
  await addMapping(page, project, leads, 'Admin');
  await expectAccessible(page);

  const members = project.page('/settings/members');
  await enter(page, members, person.user);
  await expect(page.getByRole('alert')).toContainText(`${person.email} has no account here`);

  person.groups = [testers];
  await page.getByRole('link', { name: 'Try again' }).click();
  await expect(page).toHaveURL(members);
  await expect(page.getByRole('row', { name: person.name })).toContainText(/Member\s*Single sign-on/);

  person.groups = [leads];
  await enter(page, members, person.user);
  await expect(page.getByRole('row', { name: person.name })).toContainText(/Admin\s*Single sign-on/);

  person.groups = [];
  await enter(page, '/', person.user);
  await expect(page.getByText('You are not in a project')).toBeVisible();
});

test('an invitation is accepted through the provider, once the address is verified', async ({ page, project, person }) => {
  const { url } = await project.call('POST', '/invitations', { email: person.email, role: 'viewer' });
  person.email_verified = false;
  await enter(page, url, person.user);
  await expect(page.getByRole('alert')).toContainText(`has not verified ${person.email}`);
  await expectAccessible(page);
  expect(await project.items('/members')).toHaveLength(1);

  person.email_verified = true;
  await page.getByRole('link', { name: 'Try again' }).click();
  await expect(page).toHaveURL(project.page());
  await expect(page.locator('#flash')).toContainText('You have joined');
  expect(await project.items('/members')).toContainEqual(expect.objectContaining({ email: person.email, role: 'viewer' }));
});

test('two tabs each finish their own sign-in, and a callback works only once', async ({ page, context, project }) => {
  const second = await context.newPage();
  for (const [tab, path] of [[page, '/events'], [second, '/runs']]) {
    await tab.goto(project.page(path));
    await toProvider(tab);
    await expect(tab.getByLabel('User name')).toBeVisible();
  }
  const callback = page.waitForRequest(/\/login\/sso\/callback\?/);
  await logIn(page, 'owner');
  await expect(page).toHaveURL(project.page('/events'));
  await logIn(second, 'owner');
  await expect(second).toHaveURL(project.page('/runs'));

  await context.clearCookies({ name: 'flakeward_session' });
  expect((await page.goto((await callback).url())).status()).toBe(400);
  await expect(page.getByRole('alert')).toContainText('This sign-in has been used');
  await page.goto('/account');
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});

test('a cancelled sign-in and a provider that is away leave the password working', async ({ page, provider, browserErrors }) => {
  await page.goto('/login');
  await expectAccessible(page);
  await toProvider(page);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('alert')).toContainText('was cancelled');

  await provider.down();
  await page.getByRole('link', { name: 'Try again' }).click();
  await expectAway(page, browserErrors);
  await signIn(page);
});

test('passwords go off, and the command is the way back in', async ({ page, provider, server, browserErrors }) => {
  await enter(page, '/admin/sso', 'owner');
  await page.getByRole('link', { name: 'Turn passwords off' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Turn passwords off' }).click();
  await expect(page.getByRole('button', { name: 'Turn passwords on' })).toBeVisible();

  await provider.down();
  await page.context().clearCookies();
  await page.goto('/login');
  await expect(page.getByLabel('Password')).toHaveCount(0);
  await toProvider(page);
  await expectAway(page, browserErrors);

  const command = ['reset-password', OWNER.email, '--data', server.data, '--base-url', server.url];
  const { stdout } = await promisify(execFile)(BINARY, command, { env: cleanEnv(provider.env) });
  await page.goto(stdout.match(/http:\S+/)[0]);
  await page.getByLabel('New password').fill(OWNER.password);
  await page.keyboard.press('Enter');
  await expect(page.locator('#flash')).toContainText('Your password is changed');
  await page.goto('/admin/sso');
  await page.getByRole('button', { name: 'Turn passwords on' }).click();
  await expect(page.getByRole('link', { name: 'Turn passwords off' })).toBeVisible();
  await signIn(page);
});

test('an administrator makes another, who can step down', async ({ page, project }) => {
  const member = await project.addMember('member');
  const change = async (action) => {
    await page.goto('/admin/people');
    const row = page.getByRole('row', { name: member.email });
    await row.getByRole('button', { name: /^Actions/ }).click();
    await row.getByRole('link', { name: action }).click();
    await page.getByRole('dialog').getByRole('button', { name: action }).click();
  };
  await signIn(page);
  await change('Make administrator');
  await expect(page.getByRole('row', { name: member.email }).locator('.badge')).toHaveText('Administrator');
  await expectAccessible(page);

  await signIn(page, member);
  await change('Remove as administrator');
  await expect(page.locator('#flash')).toContainText('You are no longer an administrator');
  expect((await page.goto('/admin/people')).status()).toBe(403);
});
