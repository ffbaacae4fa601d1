info:
  title: Waystone admin API
  version: "1"
  description: >-
    Everything that the admin panel does. An operation's `x-role` is the lowest role that may call it.
    Whatever changes something is written to the audit log, and so is reading whispers.
    A viewer is shown no whisper, email address or IP address, and cannot search for one.
    A line on any channel but `local`, `zone` and `world` counts as a whisper.
paths:
  /overview:
    get:
      operationId: getOverview
      summary: The cluster now, with its nodes, zones and plugins
      x-role: viewer
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Overview"}}}
        default: &problem {$ref: "#/components/responses/Problem"}
  /figures:
    get:
      operationId: getFigures
      summary: The history behind the charts
      x-role: viewer
      parameters:
        - {name: span, in: query, description: "Ten minutes if left out.", schema: {type: string, enum: [hour, day]}}
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Series"}}}
        default: *problem
  /players:
    get:
      operationId: listPlayers
      summary: Who is online, on any node
      x-role: viewer
      description: "`q` is any part of a name."
      parameters:
        - &searchParam {$ref: "#/components/parameters/Search"}
        - &cursorParam {$ref: "#/components/parameters/Cursor"}
        - &limitParam {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [&page {$ref: "#/components/schemas/Page"}, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Character"}}}}]}}}
        default: *problem
  /zones/{id}/players:
    get:
      operationId: listZonePlayers
      summary: Where the players of one zone copy are
      x-role: viewer
      parameters:
        - &idParam {$ref: "#/components/parameters/ID"}
        - *searchParam
        - *cursorParam
        - *limitParam
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Dot"}}}}]}}}
        default: *problem
  /crashes:
    get:
      operationId: listCrashes
      summary: Panics of nodes and zones, newest first
      x-role: viewer
      parameters: [*searchParam, *cursorParam, *limitParam]
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Crash"}}}}]}}}
        default: *problem
  /news:
    get:
      operationId: listNews
      summary: Posts and drafts, the last written first
      x-role: viewer
      parameters: [*searchParam, *cursorParam, *limitParam]
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Post"}}}}]}}}
        default: *problem
    post:
      operationId: writePost
      summary: Add a post
      x-role: moderator
      requestBody: &postInput
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title, text]
              properties:
                title: {type: string, maxLength: 120}
                text: {type: string, maxLength: 20000, description: Markdown.}
                draft: {type: boolean, default: false, description: Keeps it from players.}
      responses:
        "201": &post
          description: The post.
          content: {application/json: {schema: {$ref: "#/components/schemas/Post"}}}
        default: *problem
  /news/{id}:
    get:
      operationId: getPost
      summary: One post or draft
      x-role: viewer
      parameters: [*idParam]
      responses: {"200": *post, default: *problem}
    put:
      operationId: editPost
      summary: Replace a post, and so publish or withdraw it
      x-role: moderator
      parameters: [*idParam]
      requestBody: *postInput
      responses: {"200": *post, default: *problem}
    delete:
      operationId: deletePost
      summary: Delete a post
      x-role: moderator
      parameters: [*idParam]
      responses: {"204": {description: Done.}, default: *problem}
  /commands/{id}:
    get:
      operationId: getCommand
      summary: What became of a command
      x-role: viewer
      parameters: [*idParam]
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Command"}}}
        default: *problem
  /accounts:
    get:
      operationId: listAccounts
      summary: Search accounts
      x-role: viewer
      description: "`q` is the start of a username, the start of an email address if it has an @, or an IP address."
      parameters:
        - *searchParam
        - *cursorParam
        - *limitParam
        - {name: staff, in: query, schema: {type: boolean}}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Account"}}}}]}}}
        default: *problem
  /accounts/{id}:
    get:
      operationId: getAnyAccount
      summary: One account
      x-role: viewer
      parameters: [*idParam]
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}
        default: *problem
  /accounts/{id}/characters:
    get:
      operationId: listAccountCharacters
      summary: An account's characters, the deleted ones too
      x-role: viewer
      parameters: [*idParam]
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Character"}}}}]}}}
        default: *problem
  /accounts/{id}/logins:
    get:
      operationId: listLogins
      summary: An account's logins, newest first
      x-role: moderator
      parameters: [*idParam, *searchParam, *cursorParam, *limitParam]
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Login"}}}}]}}}
        default: *problem
  /accounts/{id}/notes:
    get:
      operationId: listNotes
      summary: Staff's notes on an account, newest first
      x-role: viewer
      parameters: [*idParam, *searchParam, *cursorParam, *limitParam]
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Note"}}}}]}}}
        default: *problem
    post:
      operationId: addNote
      summary: Write a note
      x-role: moderator
      parameters: [*idParam]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: {type: string, maxLength: 2000}
      responses:
        "201":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}
        default: *problem
  /accounts/{id}/role:
    put:
      operationId: setRole
      summary: Change an account's role
      x-role: admin
      parameters: [*idParam]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [role]
              properties:
                role: {$ref: "#/components/schemas/Role"}
      responses: &accepted
        "202": {$ref: "#/components/responses/Accepted"}
        default: *problem
  /accounts/{id}/reset-link:
    post:
      operationId: issueResetLink
      summary: Issue a password reset link, good once for an hour
      x-role: admin
      parameters: [*idParam]
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/ResetLink"}}}
        default: *problem
  /accounts/{id}/sessions:
    delete:
      operationId: endAccountSessions
      summary: Log an account out everywhere
      x-role: moderator
      parameters: [*idParam]
      responses: &done
        "204": {description: Done.}
        default: *problem
  /accounts/{id}/totp:
    delete:
      operationId: removeSecondFactor
      summary: Remove the second factor of someone who has lost it
      x-role: admin
      parameters: [*idParam]
      responses: *done
  /characters:
    get:
      operationId: listCharacters
      summary: Search characters
      x-role: viewer
      description: "`q` is the start of a name."
      parameters: [*searchParam, *cursorParam, *limitParam]
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Character"}}}}]}}}
        default: *problem
  /characters/{id}:
    get:
      operationId: getCharacter
      summary: One character, with its bag
      x-role: viewer
      parameters: [*idParam]
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Character"}}}
        default: *problem
    patch:
      operationId: editCharacter
      summary: Change a character, online or not
      x-role: admin
      parameters: [*idParam]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                level: {type: integer, minimum: 1}
                experience: {type: integer, minimum: 0}
                health: {type: integer, minimum: 1}
                stats: {type: object, additionalProperties: {type: number}, description: "The game's other attributes and resources, by id."}
                choices: {type: object, additionalProperties: {type: string}, description: "An option by choice, such as `class`."}
                grant: {type: object, additionalProperties: {type: integer}, description: "Items or `gold` to give, or if negative to take."}
      responses: *accepted
  /characters/{id}/uniques:
    post:
      operationId: giveUnique
      summary: Make a unique item in a character's bag, online or not
      x-role: admin
      parameters: [*idParam]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [item]
              properties:
                item: {type: string}
                properties: {type: object, additionalProperties: true, description: "Strings, numbers and booleans."}
      responses: *accepted
  /characters/{id}/name:
    put:
      operationId: renameCharacter
      summary: Rename a character
      x-role: moderator
      parameters: [*idParam]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string}
      responses: *done
  /characters/{id}/teleport:
    post:
      operationId: teleport
      summary: Move a character, online or not
      x-role: moderator
      description: >-
        To a marker, to a point in metres, or with neither to the zone's spawn point. In a 2D level, `x` and `y`
        without `z` are in pixels.
      parameters: [*idParam]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                zone: {type: string, description: "The one that it is in, if left out."}
                marker: {type: string, description: The name of a marker in the zone's level.}
                x: {type: number}
                "y": {type: number, description: "The height. If left out, the floor at `x` and `z` that is nearest in height to the level's first spawn marker."}
                z: {type: number}
      responses: *accepted
  /reports:
    get:
      operationId: listReports
      summary: Reports, newest first
      x-role: moderator
      description: "`q` is a character's whole name. Like `account_id`, it finds the reports about that account and those that it has made."
      parameters:
        - *searchParam
        - *cursorParam
        - *limitParam
        - {$ref: "#/components/parameters/Account"}
        - {name: status, in: query, description: "`open` if left out.", schema: {type: string, enum: [open, closed, all]}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, open]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Report"}}
                  next_cursor: {type: string, description: Absent on the last page.}
                  open: {type: integer, description: How many of the reports that the caller may see are open.}
        default: *problem
  /reports/{id}:
    get:
      operationId: getReport
      summary: One report
      x-role: moderator
      parameters: [*idParam]
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
        default: *problem
  /reports/{id}/replay:
    get:
      operationId: getReplay
      summary: What was recorded around a report's players
      x-role: moderator
      description: Each call is audited. Once the clips have expired, `clips` and `chat` are empty.
      parameters: [*idParam]
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Replay"}}}
        default: *problem
  /map-pictures/{id}:
    get:
      operationId: getMapPicture
      summary: A zone's map, as it was when a clip was cut
      x-role: moderator
      parameters: [*idParam]
      responses:
        "200":
          description: It shows the clip's `map.bounds`, with X to the right and Z down.
          content: {image/png: {schema: {type: string, format: binary}}}
        default: *problem
  /reports/{id}/claim:
    post:
      operationId: claimReport
      summary: Take an open report, so that nobody else closes it
      x-role: moderator
      parameters: [*idParam]
      responses: &reportChanged
        "204": {description: Done.}
        default: *problem
    delete:
      operationId: releaseReport
      summary: Put a report back in the queue, whoever has claimed it
      x-role: moderator
      parameters: [*idParam]
      responses: *reportChanged
  /reports/{id}/close:
    post:
      operationId: closeReport
      summary: Close a report, with or without a sanction on its account, and tell the reporter
      x-role: moderator
      parameters: [*idParam]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [outcome]
              properties:
                outcome: {type: string, enum: [none, mute, ban]}
                reason: {type: string, maxLength: 500, description: Needed for a sanction.}
                seconds: {type: integer, minimum: 1, description: The sanction is permanent if this is left out.}
                related: {type: boolean, description: "Also closes the other open reports about the account that share a clip with this one, unless someone else has claimed them."}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "204": {description: Closed with no action.}
        default: *problem
  /clips:
    post:
      operationId: clip
      summary: File a report with the last five minutes around a character that is online, or has just left
      x-role: moderator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [character, reason]
              properties:
                character: {type: string, description: Its name.}
                reason: {type: string, maxLength: 500}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: *problem
  /kicks:
    post:
      operationId: kick
      summary: Disconnect a character that is online
      x-role: moderator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [character, reason]
              properties:
                character: {type: string, description: Its name.}
                reason: {type: string, maxLength: 500}
      responses: *accepted
  /mutes:
    post:
      operationId: mute
      summary: Mute an account or an address range
      x-role: moderator
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
      responses: *accepted
  /bans:
    post:
      operationId: ban
      summary: Ban an account or an address range
      x-role: moderator
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
      responses: *accepted
  /sanctions:
    get:
      operationId: listSanctions
      summary: Kicks, mutes and bans, newest first
      x-role: viewer
      description: "`q` is a whole username, an address or a range; with `account_id`, any part of a reason."
      parameters:
        - *searchParam
        - *cursorParam
        - *limitParam
        - &accountParam {$ref: "#/components/parameters/Account"}
        - {name: in_force, in: query, schema: {type: boolean}}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/Sanction"}}}}]}}}
        default: *problem
  /sanctions/{id}:
    delete:
      operationId: lift
      summary: Lift a ban or a mute
      x-role: moderator
      parameters: [*idParam]
      responses: *accepted
  /broadcasts:
    post:
      operationId: broadcast
      summary: Show a line to every player
      x-role: moderator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: {type: string, maxLength: 500}
      responses: *accepted
  /console:
    post:
      operationId: runConsole
      summary: Run a plugin's console command on every node
      x-role: moderator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [line]
              properties:
                line: {type: string, maxLength: 500}
      responses: *accepted
  /maintenance:
    put:
      operationId: setMaintenance
      summary: Begin or end maintenance mode
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: ["on"]
              properties:
                "on": {type: boolean}
                message: {type: string, maxLength: 500}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "204": {description: Maintenance has ended.}
        default: *problem
  /restart:
    post:
      operationId: restart
      summary: Count down, then restart every game server
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [seconds]
              properties:
                seconds: {type: integer, minimum: 1, maximum: 86400}
                reason: {type: string, maxLength: 500}
      responses: *accepted
    delete:
      operationId: cancelRestart
      summary: Cancel the countdown
      x-role: admin
      responses: *accepted
  /saves:
    post:
      operationId: save
      summary: Save every character and zone now
      x-role: admin
      responses: *accepted
  /nodes/{id}/drain:
    post:
      operationId: drain
      summary: Move a node's players to other nodes
      x-role: admin
      parameters: [*idParam]
      responses: *accepted
  /chat:
    get:
      operationId: searchChat
      summary: The chat log, newest first
      x-role: viewer
      description: "`q` is whole words, all of which must occur."
      parameters:
        - *searchParam
        - *cursorParam
        - *limitParam
        - *accountParam
        - &sinceParam {$ref: "#/components/parameters/Since"}
        - &untilParam {$ref: "#/components/parameters/Until"}
        - {name: speaker, in: query, schema: {type: string}}
        - {name: channel, in: query, schema: {type: string}}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/ChatLine"}}}}]}}}
        default: *problem
  /audit:
    get:
      operationId: searchAudit
      summary: The audit log, newest first
      x-role: viewer
      description: "`q` is whole words of the target or the detail."
      parameters:
        - *searchParam
        - *cursorParam
        - *limitParam
        - *accountParam
        - *sinceParam
        - *untilParam
        - &actorParam {$ref: "#/components/parameters/Actor"}
        - &actionParam {$ref: "#/components/parameters/Action"}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}}}]}}}
        default: *problem
  /audit.csv:
    get:
      operationId: exportAudit
      summary: Every matching entry of the audit log
      x-role: viewer
      parameters: [*searchParam, *accountParam, *sinceParam, *untilParam, *actorParam, *actionParam]
      responses:
        "200":
          description: "Columns: id, at, actor, address, action, target, detail, status, result."
          content: {text/csv: {schema: {type: string}}}
        default: *problem
  /ledger:
    get:
      operationId: listLedger
      summary: Movements of items and gold, newest first
      x-role: viewer
      description: "`q` is a character's whole name."
      parameters:
        - *searchParam
        - *cursorParam
        - *limitParam
        - {name: character_id, in: query, schema: {type: string}}
        - {name: item, in: query, schema: {type: string}}
        - {name: transfer, in: query, schema: {type: string}}
        - {name: unique, in: query, schema: {type: string}, description: "A unique item's id, for its whole history."}
        - {name: vault, in: query, schema: {type: string}}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {allOf: [*page, {properties: {items: {type: array, items: {$ref: "#/components/schemas/LedgerEntry"}}}}]}}}
        default: *problem
  /uniques/{id}:
    get:
      operationId: getUnique
      summary: A unique item, with its holder
      x-role: viewer
      parameters: [*idParam]
      responses:
        "200":
          description: One that is destroyed has neither `character_id` nor `vault`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Unique"}}}
        default: *problem
    delete:
      operationId: destroyUnique
      summary: Take a unique item from the character that carries it
      x-role: admin
      parameters: [*idParam]
      responses: *accepted
  /vaults/{name}:
    get:
      operationId: getVault
      summary: What a plugin's vault holds
      x-role: viewer
      parameters: [{name: name, in: path, required: true, schema: {type: string}, description: "As in `mail.letter:12`."}]
      responses:
        "200":
          description: A vault that was never used is empty.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: object, additionalProperties: {type: integer}}
                  uniques: {type: array, items: {$ref: "#/components/schemas/Unique"}}
        default: *problem
  /ledger/check:
    post:
      operationId: checkLedger
      summary: Compare all holdings with the ledger
      x-role: admin
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/LedgerCheck"}}}
        default: *problem
  /accounts/{id}/linked-logins:
    get:
      operationId: listLinkedLogins
      summary: An account's ways to log in
      x-role: moderator
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema: {type: object, required: [items], properties: {items: {type: array, items: {$ref: "#/components/schemas/LinkedLogin"}}}}
        default: *problem
  /invitations:
    get:
      operationId: listInvitations
      summary: Invitation codes, newest first
      x-role: moderator
      parameters:
        - $ref: "#/components/parameters/Search"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": &invitations
          description: The codes.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Invitation"}}
                  next_cursor: {type: string}
        default: *problem
    post:
      operationId: invite
      summary: Make invitation codes
      x-role: moderator
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                count: {type: integer, minimum: 1, maximum: 500, default: 1, description: How many codes.}
                uses: {type: integer, minimum: 1, maximum: 1000000, default: 1, description: How many accounts each can make.}
                days: {type: integer, minimum: 0, maximum: 3650, description: "How long they last. 0, or none, is for ever."}
                note: {type: string}
      responses:
        "201": *invitations
        default: *problem
  /invitations/{id}:
    delete:
      operationId: withdrawInvitation
      summary: Delete a code, and keep the accounts that it made
      x-role: moderator
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses: *done
  /settings:
    get:
      operationId: getSettings
      summary: The site's settings
      x-role: admin
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}
        default: *problem
    patch:
      operationId: changeSettings
      summary: Change the settings that are given
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                chat_retention_days: {type: integer, minimum: 0, maximum: 3650}
                clip_retention_days: {type: integer, minimum: 1, maximum: 3650}
                clip_megabytes: {type: integer, minimum: 1}
                staff_need_totp: {type: boolean}
                registration: {type: string, enum: [open, invitation, closed]}
                guests: {type: string, enum: [limited, unlimited, "off"]}
      responses: *done
components:
  parameters:
    ID: {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    Account: {name: account_id, in: query, schema: {$ref: "#/components/schemas/ID"}}
    Since: {name: since, in: query, description: "A UTC day, or an RFC 3339 time.", schema: {type: string}}
    Until: {name: until, in: query, description: "A UTC day, which counts whole, or an RFC 3339 time.", schema: {type: string}}
    Actor: {name: actor, in: query, description: A username., schema: {type: string}}
    Action: {name: action, in: query, schema: {type: string}}
  responses:
    Accepted:
      description: >-
        Stored and audited. The reply waits half a second for the game servers; if the command is
        still `queued`, ask for it at the address in `Location`.
      content:
        application/json:
          schema:
            type: object
            required: [command]
            properties:
              command: {$ref: "#/components/schemas/Command"}
              sanction_id: {$ref: "#/components/schemas/ID"}
              report_id: {$ref: "#/components/schemas/ID"}
  schemas:
    Post:
      type: object
      required: [id, title, text, summary, html, url]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        title: {type: string}
        text: {type: string, description: Markdown.}
        summary: {type: string, description: The first paragraph as plain text.}
        html: {type: string, description: "The text as HTML, with no script. Its addresses may be relative to the portal."}
        url: {type: string, description: The post's page on the portal.}
        published_at: {type: string, format: date-time, description: Absent for a draft.}
    Role: {type: string, enum: [player, viewer, moderator, admin]}
    State: {type: string, enum: [running, overloaded, draining, silent, down]}
    Status: {type: string, enum: [queued, done, failed]}
    Page:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {}}
        next_cursor: {type: string, description: Absent on the last page.}
    Command:
      type: object
      required: [id, kind, status, result, created_at, finished_at]
      properties:
        id: &id {$ref: "#/components/schemas/ID"}
        kind: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        result: {type: string, description: A sentence for people.}
        created_at: &time {type: string, format: date-time}
        finished_at: {type: string, format: date-time, nullable: true}
    Order:
      type: object
      description: "Has either `account` or `address`."
      required: [reason]
      properties:
        account: {type: string, description: A username.}
        address: {type: string, description: An IP address or a CIDR range. An IPv6 address stands for its /64.}
        reason: {type: string, maxLength: 500}
        seconds: {type: integer, minimum: 1, description: Permanent if left out.}
    Report:
      type: object
      description: The names are today's. What names a deleted character or account is left out.
      required: [id, created_at, source, text, clip_ids]
      properties:
        id: *id
        created_at: *time
        source: {type: string, enum: [player, staff, plugin, server]}
        filed_by: {type: string, description: "The username of the member of staff, or the id of the plugin."}
        reporter: {type: string}
        reporter_id: *id
        reporter_account: {type: string}
        reporter_account_id: *id
        character: {type: string, description: The one that is reported.}
        character_id: *id
        account: {type: string}
        account_id: *id
        text: {type: string}
        clip_ids: {type: array, items: *id}
        claimed_by: {type: string}
        closed_at: *time
        closed_by: {type: string}
        outcome: {type: string, enum: [none, mute, ban]}
    Replay:
      type: object
      required: [report, clips, chat]
      properties:
        report: {$ref: "#/components/schemas/Report"}
        clips: {type: array, items: {$ref: "#/components/schemas/Clip"}, description: One for each copy of a zone that either player was in.}
        chat:
          type: array
          items:
            type: object
            required: [at, channel, speaker, text, private]
            properties:
              at: &sinceReport {type: integer, description: "Milliseconds since the report was made, and so mostly below zero."}
              channel: {type: string}
              character_id: *id
              speaker: {type: string}
              text: {type: string}
              private: {type: boolean, description: "One of the report's two players said it, and the other heard it."}
    Clip:
      type: object
      description: Times within it are milliseconds since its start.
      required: [id, at, start, length, zone, zone_name, instance, map, pictures, actors, events]
      properties:
        id: *id
        at: *sinceReport
        start: *time
        length: {type: integer}
        zone: {type: string}
        zone_name: {type: string}
        instance: {type: string}
        map:
          type: object
          properties:
            bounds: {type: array, items: {type: number}, description: "The least X and Z, and the greatest, in metres."}
            tops: {type: array, items: {type: number}, description: "For each storey, the height over which its picture shows nothing."}
        pictures:
          type: array
          items:
            type: object
            properties:
              storey: {type: integer, description: "An index of `tops`, or -1 for the zone from above."}
              id: *id
        actors:
          type: array
          items:
            type: object
            required: [kind, name, poses, values]
            properties:
              kind: {type: string, enum: [player, entity, projectile]}
              name: {type: string, description: Empty for a player whose account has been deleted.}
              character_id: *id
              account_id: *id
              poses:
                type: array
                description: "Each is the time, X, Y and Z in centimetres, the yaw in degrees, and the sum of 1 for in the air, 2 for hidden and 4 for absent."
                items: {type: array, items: {type: integer}}
              values:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    readings: {type: array, description: "Each is the time, the value, and its limit or 0.", items: {type: array, items: {type: number}}}
        events:
          type: array
          items:
            type: object
            required: [at, kind, actor, target, text]
            properties:
              at: {type: integer}
              kind: {type: string}
              actor: {type: integer, description: An index of `actors`.}
              target: {type: integer, description: "An index of `actors`, or -1."}
              text: {type: string}
    Sanction:
      type: object
      required: [id, kind, reason, issued_by, created_at, in_force]
      properties:
        id: *id
        kind: {type: string, enum: [kick, mute, ban]}
        account_id: *id
        account: {type: string}
        address: {type: string}
        reason: {type: string}
        issued_by: {type: string}
        created_at: *time
        ends_at: *time
        lifted_at: *time
        lifted_by: {type: string}
        in_force: {type: boolean}
    Account:
      type: object
      required: [id, username, email, role, totp, created_at, online, banned, muted]
      properties:
        id: *id
        username: {type: string}
        email: {type: string, description: Empty for a viewer.}
        email_verified: {type: boolean}
        has_password: {type: boolean}
        guest: {type: boolean}
        role: {$ref: "#/components/schemas/Role"}
        totp: {type: boolean}
        created_at: *time
        online: {type: boolean}
        banned: {type: boolean}
        muted: {type: boolean}
    Character:
      type: object
      required: [id, character, account_id, account, world, zone, online, node, placed, position, level, experience, health, created_at]
      properties:
        id: *id
        character: {type: string, description: Its name.}
        account_id: *id
        account: {type: string}
        world: {type: string}
        zone: {type: string}
        online: {type: boolean}
        node: {type: string}
        placed: {type: boolean, description: False if it will enter at the spawn point.}
        position: {type: object, properties: {x: {type: number}, "y": {type: number}, z: {type: number}}}
        level: {type: integer}
        experience: {type: integer}
        health: {type: integer}
        choices: {type: object, additionalProperties: {type: string}, description: Its option of each choice.}
        stats:
          type: object
          description: Its attributes and resources by id, as last saved and without effects. Only a resource has `max`.
          additionalProperties: {type: object, required: [value], properties: {value: {type: number}, max: {type: number}}}
        address: {type: string}
        created_at: *time
        played_at: *time
        deleted_at: *time
        bag: {type: object, additionalProperties: {type: integer}, description: Not in lists.}
        uniques: {type: array, items: {$ref: "#/components/schemas/Unique"}, description: Not in lists.}
    Login:
      type: object
      required: [id, at, address, port, ok]
      properties:
        id: *id
        at: *time
        address: {type: string}
        port: {type: string}
        provider: {type: string}
        ok: {type: boolean}
    Note:
      type: object
      required: [id, account_id, author, text, created_at]
      properties:
        id: *id
        account_id: *id
        author: {type: string}
        text: {type: string}
        created_at: *time
    ResetLink:
      type: object
      required: [url]
      properties:
        url: {type: string}
    ChatLine:
      type: object
      required: [id, at, world, zone, channel, account_id, character_id, speaker, text]
      properties:
        id: *id
        at: *time
        world: {type: string}
        zone: {type: string}
        channel: {type: string}
        account_id: *id
        character_id: *id
        speaker: {type: string}
        recipient: {type: string}
        text: {type: string}
    AuditEntry:
      type: object
      required: [id, at, actor, action, target, detail]
      properties:
        id: *id
        at: *time
        actor: {type: string}
        address: {type: string}
        action: {type: string}
        target: {type: string}
        account_id: *id
        detail: {type: string}
        command_id: *id
        status: {$ref: "#/components/schemas/Status"}
        result: {type: string}
    LedgerEntry:
      type: object
      description: "A vault's entry has `vault`, and the `character_id` 0. One with neither `other_id` nor `other_vault` has the world as its other side."
      required: [id, transfer, at, reason, item, change, balance, character_id, character]
      properties:
        id: *id
        transfer: *id
        at: *time
        reason: {type: string}
        item: {type: string}
        change: {type: integer}
        balance: {type: integer}
        character_id: *id
        character: {type: string}
        other_id: *id
        other: {type: string}
        vault: {type: string}
        other_vault: {type: string}
        unique: *id
    Unique:
      type: object
      required: [id, item, properties]
      properties:
        id: *id
        item: {type: string}
        properties: {type: object, additionalProperties: true}
        character_id: *id
        character: {type: string}
        vault: {type: string}
    LedgerCheck:
      type: object
      required: [balanced, differences]
      properties:
        balanced: {type: boolean}
        differences: {type: array, items: {type: string}}
    Invitation:
      type: object
      required: [id, code, note, uses, used, created_by, created_at]
      properties:
        id: *id
        code: {type: string}
        note: {type: string}
        uses: {type: integer}
        used: {type: integer}
        created_by: {type: string}
        created_at: *time
        expires_at: *time
    Settings:
      type: object
      required: [maintenance, maintenance_message, chat_retention_days, staff_need_totp]
      properties: &settings
        maintenance: {type: boolean}
        maintenance_message: {type: string}
        chat_retention_days: {type: integer, description: 0 keeps chat for ever.}
        clip_retention_days: {type: integer}
        clip_megabytes: {type: integer}
        staff_need_totp: {type: boolean}
        registration: {type: string, enum: [open, invitation, closed]}
        guests: {type: string, enum: [limited, unlimited, "off"]}
    Figures:
      type: object
      description: "Traffic is per second."
      required: [at, players, tick_ms, save_lag_ms, bytes_in, bytes_out]
      properties:
        at: *time
        players: {type: integer}
        tick_ms: {type: number}
        save_lag_ms: {type: number}
        bytes_in: {type: integer}
        bytes_out: {type: integer}
    Series:
      type: object
      description: "`span` and `step` are in seconds."
      required: [span, step, items]
      properties:
        span: {type: number}
        step: {type: number}
        items: {type: array, items: {$ref: "#/components/schemas/Figures"}}
    Overview:
      type: object
      required: [figures, online, queued, nodes, plugins, crashes, settings]
      properties:
        figures: {$ref: "#/components/schemas/Figures"}
        online: {type: integer}
        queued: {type: integer}
        nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
        plugins: {type: array, items: {$ref: "#/components/schemas/Plugin"}}
        crashes: {type: array, items: {$ref: "#/components/schemas/Crash"}}
        settings:
          type: object
          description: Only an admin is shown more than maintenance mode.
          required: [maintenance, maintenance_message]
          properties: *settings
        restart_at: *time
    Node:
      type: object
      required: [id, name, world, address, state, players, capacity, tick_ms, started_at, restarts, zones]
      properties:
        id: *id
        name: {type: string}
        world: {type: string}
        address: {type: string}
        state: {$ref: "#/components/schemas/State"}
        players: {type: integer}
        capacity: {type: integer}
        tick_ms: {type: number}
        started_at: *time
        restarts: {type: integer}
        zones: {type: array, items: {$ref: "#/components/schemas/Zone"}}
    Zone:
      type: object
      required: [id, zone, number, state, players, entities, tick_ms, restarts]
      properties:
        id: *id
        zone: {type: string}
        number: {type: integer}
        instance: {type: string}
        state: {$ref: "#/components/schemas/State"}
        players: {type: integer}
        entities: {type: integer}
        tick_ms: {type: number}
        restarts: {type: integer}
    Plugin:
      type: object
      required: [id, version, share, panics]
      properties:
        id: {type: string}
        version: {type: string}
        share: {type: number, description: "Of the time spent in ticks, 0 to 1."}
        panics: {type: integer}
        last_panic: {type: string}
    Crash:
      type: object
      required: [id, at, node, zone, message]
      properties:
        id: *id
        at: *time
        node: {type: string}
        zone: {type: string}
        message: {type: string}
        stack: {type: string}
    Dot:
      type: object
      required: [id, name, x, "y", z]
      properties:
        id: *id
        name: {type: string}
        x: {type: integer}
        "y": {type: integer, description: The height. All three are in whole metres.}
        z: {type: integer}
