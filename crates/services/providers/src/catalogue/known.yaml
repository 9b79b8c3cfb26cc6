# Names and end dates are from the vendors' Python SDKs: anthropic 2.25.0, openai 3.77.0, google-genai 3.12.0.
# Prices are US dollars for a million tokens, and each group names its source. Tiers are our own.
# `effort` marks a model that can be asked to think less. `computer` is its own computer-use tool.
as_of: 2027-01-01
models:
  # Prices: the model table in github.com/anthropics/skills (skills/claude-api), dated 2026-10-06.
  anthropic/claude-fable-5-2: { tier: premium, effort: true, computer: toolset }
  anthropic/claude-fable-5-1: { tier: premium, effort: true, computer: toolset, price: { input: 10, output: 50 } }
  anthropic/claude-fable-5: { tier: premium, effort: true, computer: toolset, price: { input: 10, output: 50 } }
  anthropic/claude-mythos-5-2: { tier: premium, effort: true, computer: toolset }
  anthropic/claude-mythos-5-1: { tier: premium, effort: true, computer: toolset, price: { input: 10, output: 50 } }
  anthropic/claude-mythos-5: { tier: premium, effort: true, computer: toolset }
  anthropic/claude-opus-5-6: { tier: premium, effort: true, computer: toolset }
  anthropic/claude-opus-5-5: { tier: premium, effort: true, computer: toolset, price: { input: 4, output: 20 } }
  anthropic/claude-opus-5: { tier: premium, effort: true, computer: toolset, price: { input: 5, output: 25 } }
  anthropic/claude-opus-4-8: { tier: premium, effort: true, computer: toolset, price: { input: 5, output: 25 } }
  anthropic/claude-opus-4-7: { tier: premium, effort: true, computer: november2025, price: { input: 5, output: 25 } }
  anthropic/claude-opus-4-6: { tier: premium, effort: true, computer: november2025, price: { input: 5, output: 25 } }
  anthropic/claude-opus-4-5: { tier: premium, effort: true, computer: november2025, ends: 2027-01-22 }
  anthropic/claude-sonnet-5-6: { effort: true, computer: toolset }
  anthropic/claude-sonnet-5-5: { effort: true, computer: toolset, price: { input: 2, output: 10 } }
  anthropic/claude-sonnet-5: { effort: true, computer: toolset, price: { input: 2, output: 10 } }
  anthropic/claude-sonnet-4-6: { effort: true, computer: november2025, price: { input: 3, output: 15 } }
  anthropic/claude-haiku-5-5: { computer: toolset, price: { input: 0.1, output: 0.5 } }
  anthropic/claude-haiku-4-5: { computer: january2025, price: { input: 1, output: 5 } }

  # Prices: OpenAI's pricing page on 2026-11-05, as quoted by API Evangelist (github.com/api-evangelist/posts).
  openai/gpt-6.3-astra: { tier: premium, effort: true, computer: responses }
  openai/gpt-6.2-astra: { tier: premium, effort: true, computer: responses }
  openai/gpt-6-astra: { tier: premium, effort: true, computer: responses, price: { input: 10, cached: 1, output: 50 } }
  openai/gpt-6.2-sol: { effort: true, computer: responses }
  openai/gpt-6.1-sol: { effort: true, computer: responses, price: { input: 2, cached: 0.1, output: 10 } }
  openai/gpt-6-sol: { effort: true, computer: responses }
  openai/gpt-6.1-terra: { effort: true, computer: responses, price: { input: 1, cached: 0.05, output: 5 } }
  openai/gpt-6-luna: { effort: true, computer: responses, price: { input: 0.1, cached: 0.01, output: 0.5 } }
  openai/gpt-5.6-sol: { tier: premium, effort: true, computer: responses, price: { input: 4, cached: 0.4, output: 20 } }
  openai/gpt-5.6-terra: { effort: true, computer: responses }
  openai/gpt-5.6-luna: { effort: true, computer: responses }
  openai/gpt-5.5: { tier: premium, effort: true, computer: responses, price: { input: 5, cached: 0.5, output: 30 } }
  openai/gpt-5.4: { effort: true, computer: responses }
  openai/gpt-5.4-mini: { effort: true, computer: responses }
  openai/gpt-5.1: { effort: true, ends: 2027-04-01 }
  openai/gpt-4.1: { ends: 2027-01-14, price: { input: 2, cached: 0.5, output: 8 } }
  openai/gpt-4o: { ends: 2027-01-14 }
  openai/gpt-5: { ends: 2026-12-11 }
  openai/gpt-5-mini: { ends: 2026-12-11 }
  openai/o3: { ends: 2026-12-11 }

  # No prices: no dated source was at hand.
  gemini/gemini-4-argon: { tier: premium }
  gemini/gemini-4-carbon: { tier: premium }
  gemini/gemini-4-hydrogen: { tier: premium }
  gemini/gemini-4-neon: { tier: premium }
  gemini/gemini-helium: { tier: premium }
  gemini/gemini-3.8-flash: { effort: true, computer: gemini }
  gemini/gemini-3.7-flash: { effort: true, computer: gemini }
  gemini/gemini-3.6-flash: { effort: true, computer: gemini }
  gemini/gemini-3.5-flash: { effort: true, computer: gemini }
  gemini/gemini-3.5-flash-lite: { effort: true }
  gemini/gemini-3.1-pro-preview: { tier: premium, effort: true, computer: gemini_legacy, preview: true }
