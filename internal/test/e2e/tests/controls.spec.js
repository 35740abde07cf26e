import { Buffer } from 'node:buffer';
import { test, expect, expectAccessible } from '../support/fixtures.js';

const PAYS = 'checkout.spec.ts › pays by card';
const NOT_VISIBLE = "Error: expect(locator).toBeVisible() failed\n\nLocator: getByTestId('receipt')";

test.beforeEach(async ({ project }) => {
  await project.upload({ [PAYS]: 'R', 'cart.spec.ts › adds an item': '.' });
  await project.upload({ [PAYS]: 'F' }, { error: NOT_VISIBLE });
});

test('narrows a quarantine to precise errors, counting what they would have covered', async ({ page, project }) => {
  await page.goto(project.page('/controls?tab=candidates'));
  await page.getByRole('link', { name: 'Quarantine', exact: true }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Only cover this error').check();
  await expect(dialog.getByLabel('Error', { exact: true })).toHaveValue('Error: expect(locator).toBeVisible() failed');
  const detail = dialog.getByLabel('Detail Lines (Optional)');
  await expect(detail).toHaveValue("Locator: getByTestId('receipt')");

  await detail.fill('');
  await expect(dialog).toContainText('Many different failures share this first line');
  await detail.fill('another locator');
  await expect(dialog).toContainText('Would have covered 0 of 2 recent failures.');
  await detail.fill("getByTestId('receipt')");
  await expect(dialog).toContainText('Would have covered 1 of 2 recent failures.');
  await dialog.getByRole('listitem').filter({ hasText: '503' }).getByRole('button', { name: 'Use' }).click();
  await expect(dialog).toContainText('Would have covered 2 of 2 recent failures.');
  await expectAccessible(page);

  await dialog.getByRole('button', { name: 'Quarantine' }).click();
  await expect(page.getByText('1/1 quarantine slots used')).toBeVisible();
  expect((await project.items('/quarantines'))[0].errors).toHaveLength(2);
});

test('offers a pattern with the failures that it covers, and refuses one that is too wide', async ({ page, project }) => {
  for (const found of [248, 231]) await project.upload({ [PAYS]: 'F' }, { error: `expected [250] but found [${found}]` });
  await page.goto(project.page('/controls?tab=candidates'));
  await page.getByRole('link', { name: 'Quarantine', exact: true }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Only cover this error').check();
  await expect(dialog.getByLabel('Pattern: * stands for any text')).toBeChecked();
  await dialog.getByText('Covers 2 failures').click();
  await expect(dialog.getByText('expected [250] but found [248]')).toBeVisible();

  const error = dialog.getByLabel('Error', { exact: true });
  const offered = await error.inputValue();
  await error.fill('Error: *');
  await expect(dialog).toContainText('A pattern must keep some literal text');
  await error.fill(offered);
  await expect(dialog).toContainText('Would have covered 2 of 4 recent failures.');

  await dialog.getByRole('button', { name: 'Quarantine' }).click();
  await expect(page.getByText('1/1 quarantine slots used')).toBeVisible();
  expect((await project.items('/quarantines'))[0].errors).toMatchObject([{ pattern: 'expected [250] but found [*]' }]);
});

test('edits and releases by keyboard alone', async ({ page, project }) => {
  await project.quarantine(PAYS);
  await page.goto(project.page('/controls'));
  const menu = page.getByRole('button', { name: 'Actions for pays by card' });
  const choose = async (name) => {
    await menu.press('Enter');
    await page.getByRole('link', { name, exact: true }).press('Enter');
  };

  await choose('Extend or edit');
  await page.getByRole('radio', { name: 'Keep' }).press('ArrowRight');
  await page.getByLabel('Note (Optional)').pressSequentially('Slow gateway');
  await page.getByRole('button', { name: 'Save' }).press('Enter');
  await expect(page.getByText('in 7 days')).toBeVisible();
  await expect(menu).toBeFocused();

  await page.getByRole('button', { name: 'Details of pays by card' }).press('Enter');
  await expect(page.getByText('Slow gateway', { exact: true })).toBeVisible();
  await expectAccessible(page);

  await choose('Release');
  await page.getByRole('dialog').getByRole('button', { name: 'Release' }).press('Enter');
  await expect(page.getByText('No quarantined tests')).toBeVisible();
  await page.getByRole('link', { name: 'Released' }).press('Enter');
  await expect(page.getByRole('cell', { name: /^Released by/ })).toBeVisible();
});

test('says so when someone else released the test first', async ({ page, project }) => {
  const { id } = await project.quarantine(PAYS);
  await page.goto(project.page(`/quarantines/${id}`));
  await page.getByRole('link', { name: 'Extend or edit' }).click();
  const save = page.getByRole('button', { name: 'Save' });
  await expect(save).toBeVisible();
  await project.call('DELETE', `/quarantines/${id}`);
  await save.click();
  await expect(page.getByRole('dialog')).toContainText('This quarantine has already ended');
});

test('saves the settings', async ({ page, project }) => {
  await project.quarantine(PAYS);
  await page.goto(project.page('/controls'));
  await page.getByRole('main').getByRole('link', { name: 'Settings' }).click();
  await page.getByLabel('Release After (Passes in a Row)').fill('25');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('0 of 25')).toBeVisible();
});

test('imports a skip list from a file, once its problems are mended and its preview is seen', async ({ page, project }) => {
  await project.upload({ 'login.spec.ts › remembers': '.', 'login.spec.ts › forgets': '.' });
  await page.goto(project.page('/controls'));
  await page.getByRole('link', { name: 'Import' }).click();
  const dialog = page.getByRole('dialog');
  const saved = `\r\nTest\tColour\r\nPAYS BY CARD\tSlow\r\ncart.spec.ts > ads an item\t\r\n`;
  const buffer = Buffer.from(`\ufeff${saved}`, 'utf16le');
  await dialog.getByLabel('Or Choose a File').setInputFiles({ name: 'skipped.txt', mimeType: 'text/plain', buffer });
  await dialog.getByRole('button', { name: 'Preview' }).click();
  await expect(dialog.getByRole('list', { name: 'Problems' })).toContainText(/Line 2\s*The column “Colour” is unknown/);
  await expectAccessible(page);

  const text = dialog.getByLabel('Paste a List');
  await expect(text).toHaveValue(saved.replaceAll('\r', ''));
  await text.fill(saved.replace('Colour', 'Reason'));
  await dialog.getByRole('button', { name: 'Preview' }).click();
  await expect(dialog.getByRole('listitem').first()).toContainText(/Did you mean “cart.spec.ts › adds an item”.*Not seen yet/);
  await expectAccessible(page);
  expect(await project.items('/quarantines')).toEqual([]);

  await dialog.getByRole('button', { name: 'Edit the list' }).click();
  await text.fill(`Test,Reason\nPAYS BY CARD,Slow`);
  await dialog.getByRole('button', { name: 'Preview' }).click();
  await dialog.getByRole('button', { name: 'Quarantine 1 test' }).click();
  await expect(dialog).toBeHidden();
  await expect(page.getByRole('table', { name: 'Quarantined tests' })).toContainText('pays by card');
  expect(await project.items('/quarantines')).toMatchObject([{ test: PAYS, reason: 'Slow' }]);
});
