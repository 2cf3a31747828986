import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { api, backend, expectAccessible, go, open } from './harness'

test('a form refuses a bad value, and applies a good one beside what the owner wrote', async () => {
  const config = join(backend.home, 'config.toml')
  appendFileSync(config, '\n# My own note.\n')
  const page = await open('settings/all/clock', { size: 'phone' })
  const save = async (label: string, value: string, outcome: string) => {
    await page.getByLabel(label, { exact: true }).fill(value)
    await page.getByRole('button', { name: 'Save', exact: true }).click()
    await page.getByText(outcome).waitFor()
  }
  await save('Hours', '13', 'must be 12 or 24')
  await save('Hours', '24', 'Saved, and in use.')
  expect((await api<{ reply: string }>('tools/clock_now', { what: 'time' })).reply).not.toMatch(/[AP]M/)
  await save('Hours', '', 'Saved, and in use.')

  await go(page, 'settings/all/model')
  await page.getByLabel('A new name in Prices').fill('ollama:<b>mine</b>')
  await page.keyboard.press('Enter')
  await save('Input', '0.5', 'Saved, and in use.')
  expect(readFileSync(config, 'utf8')).toMatch(/# My own note\.\n[^]*\[model\.prices\.'ollama:<b>mine<\/b>'\]\ninput = 0\.5\n/)
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Remove ollama:<b>mine</b>' }).click()
  await page.getByRole('button', { name: 'Save and test' }).click()
  await page.locator('[role=status].danger', { hasText: 'Ollama' }).waitFor()
  expect(readFileSync(config, 'utf8')).not.toContain('mine')
})

test("a calendar's secret address is found by its key, never shown, and kept when another is added", async () => {
  const [secret, other] = ['http://127.0.0.1:1/private-hunter2/basic.ics', 'http://127.0.0.1:1/other.ics']
  await api('settings/calendar', { values: { ics: [secret] } })
  const page = await open('settings/find/ics')
  await page.getByRole('link', { name: /^Calendar/ }).click()
  const box = page.getByLabel('ICS', { exact: true })
  await expect.poll(() => box.inputValue()).toMatch(/^http:\/\/127.0.0.1:1\/\[hidden \w+\]$/)
  await box.fill(`${await box.inputValue()}\n${other}`)
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await page.getByText('Saved, and in use.').waitFor()
  expect(readFileSync(join(backend.home, 'config.toml'), 'utf8')).toContain(`['${secret}', '${other}']`)
})

test('a skill is found, and switched off and on', async () => {
  const page = await open('settings/find/clock')
  for (const on of [false, true]) {
    await page.getByRole('switch', { name: 'Clock' }).click()
    await page.getByRole('switch', { name: 'Clock', checked: on }).waitFor()
    expect((await api<{ route: string }>('explain', { text: 'what time is it' })).route === 'direct').toBe(on)
  }
})

test('the PIN of guest mode is set in the window', async () => {
  const page = await open('settings/all/profile')
  await page.getByLabel('New PIN').fill('4711')
  await page.getByRole('button', { name: 'Set PIN' }).click()
  await page.getByText('The PIN is set.').waitFor()
  expect((await api<{ reply: string }>('chat', { text: 'guest mode' })).reply).toContain('Guest mode is on')
})

test('the system shows its load, its faults, and a long log by the screenful', async () => {
  await api('chat', { text: 'what is 2 plus 2' })
  appendFileSync(join(backend.home, 'jarvis.log'), Array.from({ length: 12_000 }, (_, line) => `<i>line ${line}</i>\n`).join(''))
  const page = await open('system')
  expect(Number(await page.getByRole('meter', { name: 'Memory', exact: true }).getAttribute('aria-valuenow'))).toBeGreaterThan(0)
  await page.getByRole('region', { name: 'Reply times' }).getByText('direct').waitFor()

  await go(page, 'system/log')
  await page.getByText('<i>line 11999</i>').waitFor()
  expect(await page.locator('pre').count()).toBeLessThan(500)
  await page.getByLabel('Filter the log').fill('line 5000<')
  await page.getByText('<i>line 5000</i>').waitFor()

  await go(page, 'system/doctor')
  await page.getByRole('button', { name: 'Check everything' }).click()
  await page.getByRole('listitem').filter({ hasText: /FAULT\s*microphone/ }).waitFor()
})

test('what is missing is installed only by the click beside its offer', async () => {
  // The backend knows no such tool, so nothing can really be installed.
  const lack = { tool: 'setup_kettle', what: 'a kettle', offer: "I'll install a kettle.", busy: false }
  const page = await open('system/doctor', { answers: { setup: [lack] } })
  await page.getByRole('listitem').filter({ hasText: lack.offer }).getByRole('button', { name: 'Install a kettle' }).click()
  await page.getByRole('alert').getByText('nothing to install by the name "setup_kettle"').waitFor()
})

test('the first run takes one click to an answer, with no microphone, and then offers a persona', async () => {
  const page = await open('talk')
  await page.getByText('There is no microphone.').waitFor()
  await page.getByRole('textbox', { name: 'Message' }).fill('Nothing is in the way of typing.')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'What time is it?' }).click()
  await page.getByRole('log').getByText('The time now is').waitFor()
  await page.getByRole('link', { name: 'Choose a persona' }).click()
  for (const name of ['F.R.I.D.A.Y.', 'J.A.R.V.I.S.']) {
    await page.getByRole('button', { name }).click()
    await page.getByRole('button', { name, pressed: true }).waitFor()
  }
})
