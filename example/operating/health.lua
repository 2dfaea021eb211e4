-- An Argo CD health check for XRs and claims that function-sync-waves composes.
-- It uses no string function, since Argo CD leaves that library out by default.

local ours = { WavesReady = true, ChangesApplied = true }
for step = 2, 100 do
  ours["WavesReady" .. step] = true
  ours["ChangesApplied" .. step] = true
end

-- What each reason of a False condition means. The highest rank counts.
local meanings = {
  Failed = { status = "Degraded", rank = 5 },
  Protected = { status = "Suspended", rank = 4 },
  WaitingForValue = { status = "Progressing", rank = 3 },
  WaitingForGate = { status = "Suspended", rank = 2 },
}
local waiting = { status = "Progressing", rank = 1 }

local function health(status, condition)
  return { status = status, message = condition.message or condition.reason or "" }
end

local synced, ready, gravest, meaning
for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
  if condition.type == "Synced" then
    synced = condition
  elseif condition.type == "Ready" then
    ready = condition
  elseif ours[condition.type] and condition.status == "False" then
    local its = meanings[condition.reason] or waiting
    if meaning == nil or its.rank > meaning.rank then
      gravest, meaning = condition, its
    end
  end
end

-- Until Crossplane has seen a change, the conditions are the last release's.
if synced == nil or (synced.observedGeneration or obj.metadata.generation) ~= obj.metadata.generation then
  return { status = "Progressing", message = "Crossplane hasn't reconciled the latest change." }
end
if synced.reason == "ReconcilePaused" then
  return health("Suspended", synced)
end
if synced.status == "False" then
  return health("Degraded", synced)
end
if gravest ~= nil then
  return health(meaning.status, gravest)
end
if ready ~= nil and ready.status == "True" then
  return health("Healthy", ready)
end
return health("Progressing", ready or { message = "It isn't Ready yet." })
