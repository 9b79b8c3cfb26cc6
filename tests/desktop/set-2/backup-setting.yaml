name: Turn on password backups
description: Makes KeePassXC back up a database before saving it, and remember no recent databases.
instructions: |
  Open KeePassXC and go to Tools > Settings. Uncheck "Remember previously used databases". Further down,
  under File Management, check "Backup database file before saving". Click OK.
