import { expect, expectAccessible, test } from '../support/fixtures.js';

test('a refused form keeps the pasted secret, and the saved one is never shown', async ({ page, project }) => {
  await page.goto(project.page('/settings/integrations'));
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Connect Slack' }).click();
  const dialog = page.getByRole('dialog');
  const secret = dialog.getByLabel('Bot Token');
  await secret.fill('xoxb-pasted');
  await dialog.getByRole('button', { name: 'Save' }).click();

  await expect(dialog.getByLabel('Channel')).toBeFocused();
  await expect(secret).toHaveValue('xoxb-pasted');
  await expectAccessible(page);

  await page.keyboard.type('builds');
  await page.keyboard.press('Enter');
  await expect(page.locator('#integration-slack')).toContainText('#builds');
  await page.getByRole('link', { name: 'Edit Slack' }).click();
  await expect(secret).toHaveValue('');
});

test('a webhook shows its secret once, and its last error after a test', async ({ page, project, server }) => {
  await page.goto(project.page('/settings/integrations'));
  await page.getByRole('link', { name: 'Add webhook' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('URL').fill(`${server.url}/hook`);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('whsec_');
  await dialog.getByRole('button', { name: 'Done' }).click();

  await page.getByRole('button', { name: /^Test 127/ }).click();

  await expect(page.locator('.integration', { hasText: '/hook' })).toContainText('is a private address');
  await expectAccessible(page);
});

test('a pasted GitLab address gives the site and the project', async ({ page, project }) => {
  await page.goto(project.page('/settings/integrations'));
  await page.getByRole('link', { name: 'Connect GitLab' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Project', { exact: true }).fill('https://code.example/acme/web/shop/-/merge_requests');
  await dialog.getByLabel('Access Token').fill('glpat-pasted');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Save' }).click();

  await expect(page.locator('#integration-gitlab')).toContainText('code.example · acme/web/shop');
});
