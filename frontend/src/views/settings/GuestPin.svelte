<script lang="ts">
  import Field from '../../parts/Field.svelte'
  import Panel from '../../parts/Panel.svelte'
  import { post, sentenceFor } from '../../transport'

  let pin = $state('')
  let failure = $state('')
  let stored = $state(false)

  async function store(event: Event) {
    event.preventDefault()
    failure = await post('profile/pin', { pin }).then(() => '', sentenceFor)
    stored = !failure
    if (stored) pin = ''
  }
</script>

<Panel title="PIN">
  <p class="quiet">Leaving guest mode takes a PIN of 4 to 12 digits. A new one replaces the old.</p>
  <form onsubmit={store}>
    <Field label="New PIN" {failure}>
      {#snippet children(control)}
        <div class="row">
          <input class="grow" type="password" inputmode="numeric" autocomplete="off" required maxlength="12" bind:value={pin} {...control} />
          <button>Set PIN</button>
        </div>
      {/snippet}
    </Field>
  </form>
  <p role="status" class="good">{stored ? 'The PIN is set. Say “guest mode” to hand JARVIS over.' : ''}</p>
</Panel>

<style>
  form {
    max-width: 42rem;
  }
</style>
