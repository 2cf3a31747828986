<!-- @component One topic's settings and secrets. `only` narrows it to some keys. -->
<script lang="ts">
  import List from '../../parts/List.svelte'
  import Loaded from '../../parts/Loaded.svelte'
  import Panel from '../../parts/Panel.svelte'
  import { Resource } from '../../resource.svelte'
  import { get, post, sentenceFor } from '../../transport'
  import type { Schemas } from '../../types'
  import Control from './Control.svelte'
  import GuestPin from './GuestPin.svelte'
  import Secret from './Secret.svelte'
  import Switch from './Switch.svelte'
  import { titleOf } from './titles'

  const { name, only, onswitched }: { name: string; only?: string[]; onswitched?: () => unknown } = $props()

  const path = $derived(`settings/${encodeURIComponent(name)}`)
  const form = new Resource(() => get<Schemas['Form']>(path))
  let changes = $state.raw<Record<string, unknown>>({})
  let verdict = $state({ ok: true, detail: '' })
  let busy = $state(false)
  const changed = $derived(Object.keys(changes).length > 0)

  async function save() {
    const values = changes
    await post(path, { values })
    await form.reload()
    if (changes === values) changes = {}
    return { ok: true, detail: 'Saved, and in use.' }
  }

  async function test() {
    if (changed) await save()
    const { ok, detail } = await post<Schemas['Check']>(`${path}/test`)
    return { ok, detail: ok ? `OK: ${detail}` : detail }
  }

  async function show(work: () => Promise<typeof verdict>, detail: string) {
    if (busy) return
    busy = true
    verdict = { ok: true, detail }
    verdict = await work().catch((error) => ({ ok: false, detail: sentenceFor(error) }))
    busy = false
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    void show(save, 'Saving…')
  }

  function change(key: string, value: unknown) {
    changes = { ...changes, [key]: value ?? null }
    verdict = { ok: true, detail: '' }
  }
</script>

<Loaded resource={form}>
  {#snippet children(topic)}
    {const keys = $derived(only ?? topic.schema['x-order'] ?? [])}
    <Panel title={titleOf(name)}>
      {#snippet actions()}
        {#if topic.switchable}<Switch {topic} onswitched={() => form.reload().then(onswitched)} />{/if}
      {/snippet}
      <p class="quiet">{topic.about} {keys.length + topic.secrets.length === 0 && name !== 'profile' ? 'It has no settings.' : ''} {topic.on ? '' : 'It is switched off.'}</p>
      <form {onsubmit}>
        {#each keys as key (key)}
          {const shape = $derived(topic.schema.properties?.[key])}
          {#if shape}<Control label={titleOf(key)} {shape} value={key in changes ? changes[key] : topic.values[key]} onchange={(value) => change(key, value)} />{/if}
        {/each}
        {#if JSON.stringify(keys.map((key) => topic.values[key])).includes('[hidden ')}
          <small class="quiet">A hidden part could be a secret, so only config.toml has it. Leave it as it is to keep it, or type the whole value anew.</small>
        {/if}
        <div class={['row', { pinned: changed || verdict.detail }]}>
          {#if keys.length > 0}<button class={{ primary: changed }}>Save</button>{/if}
          {#if topic.on}<button type="button" onclick={() => show(test, 'Testing…')}>{changed ? 'Save and test' : 'Test'}</button>{/if}
          <p role="status" class={busy ? 'quiet' : verdict.ok ? 'good' : 'danger'}>{verdict.detail}</p>
        </div>
      </form>
    </Panel>
    {#if name === 'profile'}<GuestPin />{/if}
    {#if topic.secrets.length > 0 && !only}
      <Panel title="Secrets">
        <p class="quiet">They go to the system's keyring, and are never shown again.</p>
        {#each topic.secrets as secret (secret.name)}<Secret {path} {secret} onchange={form.reload} />{/each}
      </Panel>
    {/if}
    {#if topic.tools.length > 0 && !only}
      <Panel title="What it does">
        <List items={topic.tools} empty="">
          {#snippet row(about)}{about}{/snippet}
        </List>
      </Panel>
    {/if}
  {/snippet}
</Loaded>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 42rem);
    gap: 0.9rem;
  }
  /* A long form's buttons stay in sight once there is something to save. */
  .pinned {
    position: sticky;
    bottom: calc(-1 * var(--gap));
    margin: -0.5rem 0;
    padding: 0.5rem 0;
    background: var(--page);
  }
  [role='status'] {
    overflow-wrap: anywhere;
  }
</style>
