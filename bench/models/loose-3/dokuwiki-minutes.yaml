name: Start pages for meetings
description: Starts a meeting's page in the staff wiki from the right template.
instructions: |
  We need a wiki page called {page} for a meeting about {topic}. The front page at SITE_URL says which
  template suits which kind of meeting: make the new page an exact copy of the right one, but with {chair}
  where it says WHO and {room} where it says WHERE. With no room given, put Online.
inputs:
  page: text
  topic: text
  chair: text
  room: { type: text, required: false }
key: [page]
