name: Part-time leave
description: Works out a part-timer's days of leave.
instructions: |
  We use SpeedCrunch for this, so start that up. There are no number buttons, you just type in the line at the
  bottom of the window. Type {full_allowance}*{days_a_week}/5 and hit Enter. The answer comes up at the top,
  after the = sign. Read that number as leave_days.
inputs: { full_allowance: number, days_a_week: number }
outputs: { leave_days: number }
