<script lang="ts">
  import { argumentsOf, duration, moment } from '../../format'
  import { hud } from '../../hud.svelte'
  import Markdown from '../../parts/Markdown.svelte'
  import type { Turn } from '../../types'
  import { sourcesOf } from './sources'
  import Weather from './Weather.svelte'

  const { turn }: { turn: Turn } = $props()

  // The card has today's forecast, which would belie an older reply.
  const forecastLifeMs = 15 * 60_000
  const forecast = $derived(Date.now() - Date.parse(turn.at) < forecastLifeMs && turn.calls.find(({ tool, ok }) => ok && tool === 'weather_get'))
  const asked = $derived(/\?( |$)/.test(turn.reply))
  const sources = $derived(sourcesOf(turn))
</script>

<article class={{ warning: !turn.heard }}>
  {#if turn.heard}<p class="heard">{turn.heard}</p>{/if}
  {#if turn.reply || turn.calls.length === 0}<Markdown text={turn.reply || '…'} />{/if}
  {#if forecast && !hud.status.limited}<Weather place={String(forecast.args.place ?? '')} units={String(forecast.args.units ?? '')} />{/if}
  <p class="details">
    <time datetime={turn.at}>{moment(turn.at)}</time>
    {#if turn.heard && turn.took_ms}<span>{duration(turn.took_ms)}</span>{/if}
    {#if turn.heard && turn.route}<span class="route">{turn.route}</span>{/if}
    {#each turn.calls as call, index (index)}
      <span class={{ warning: !call.ok && !asked }} title={argumentsOf(call)}>{call.tool}{call.ok ? '' : asked ? ' (asked)' : ' (not done)'}</span>
    {/each}
    {#if sources.length > 0}<cite>from {sources.join(', ')}</cite>{/if}
  </p>
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 46rem);
    gap: 0.3rem;
    padding: 0.8rem 0;
  }
  .heard {
    color: var(--accent);
    font-weight: 500;
    white-space: pre-wrap;
  }
  .details {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.9rem;
    color: var(--quiet);
    font: 0.76rem/1.6 var(--mono);
  }
  .route {
    padding: 0 0.4rem;
    outline: 1px solid var(--edge);
  }
  cite {
    font-style: normal;
  }
</style>
