# Laid over ../internal/auth/openapi.yaml, which has what both ports share.
info:
  title: Waystone portal API
  description: What a game client and a player's own tools can do.
  version: "1"
paths:
  /accounts:
    post:
      operationId: register
      summary: Register
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [username, password]
              properties:
                username: {$ref: "#/components/schemas/Name"}
                password: {$ref: "#/components/schemas/NewPassword"}
                email: {type: string}
                invitation: {type: string, description: Needed while registration is by invitation.}
      responses:
        "201":
          description: The new account.
          content: {application/json: {schema: {$ref: "#/components/schemas/OwnAccount"}}}
        default: &problem {$ref: "#/components/responses/Problem"}
  /password-resets:
    post:
      operationId: requestPasswordReset
      summary: Ask for a reset link by mail
      description: The answer is the same whether or not there is such an account. Without SMTP it is the code `no_mail`.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [login]
              properties:
                login: {type: string, description: A username or an email address.}
      responses: &done
        "204": {description: Done.}
        default: *problem
  /password-resets/confirm:
    post:
      operationId: resetPassword
      summary: Spend a reset link's token on a new password
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token, password]
              properties:
                token: {type: string}
                password: {$ref: "#/components/schemas/NewPassword"}
      responses: *done
  /account/export:
    get:
      operationId: exportAccount
      summary: Download what is kept about your account
      responses:
        "200":
          description: The data.
          content:
            application/json:
              schema:
                type: object
                required: [account, characters, sessions, logins, sanctions, chat, ledger]
                properties:
                  account: {$ref: "#/components/schemas/OwnAccount"}
                  characters: &objects {type: array, items: {type: object}}
                  sessions: *objects
                  logins: *objects
                  linked_logins: *objects
                  sanctions: *objects
                  chat: *objects
                  reports: *objects
                  ledger: *objects
        default: *problem
  /account/delete:
    post:
      operationId: deleteAccount
      summary: Delete your account and its characters for good
      requestBody: {$ref: "#/components/requestBodies/Confirmation"}
      responses: *done
  /characters:
    get:
      operationId: listCharacters
      summary: List your characters, oldest first
      parameters:
        - {name: deleted, in: query, description: List the deleted ones instead., schema: {type: boolean}}
        - &search {$ref: "#/components/parameters/Search"}
        - &cursor {$ref: "#/components/parameters/Cursor"}
        - &limit {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Character"}}
                  next_cursor: {type: string}
        default: *problem
    post:
      operationId: createCharacter
      summary: Create a character
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {$ref: "#/components/schemas/Name"}
                world: {type: string, description: By default one that is running.}
                look: {type: integer, format: int32, minimum: 0, description: A number that the client turns into an appearance.}
                choices: {type: object, additionalProperties: {type: string}, description: "An option by choice, as in `{\"class\": \"mage\"}`. One that is left out gets its default."}
      responses:
        "201":
          description: The new character.
          content: {application/json: {schema: {$ref: "#/components/schemas/Character"}}}
        default: *problem
  /choices:
    get:
      operationId: listChoices
      summary: List what a player picks for a new character
      security: []
      responses:
        "200":
          description: All of them, in the order to show.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Choice"}}
        default: *problem
  /characters/default:
    post:
      operationId: ensureCharacter
      summary: Get your oldest character, or a new one with a made-up name
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                world: {type: string, description: Empty for any.}
      responses:
        "200":
          description: The character.
          content: {application/json: {schema: {$ref: "#/components/schemas/Character"}}}
        default: *problem
  /characters/{id}:
    parameters: &id
      - {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    get:
      operationId: getCharacter
      summary: Read a character, with its gold and bag
      responses: &character
        "200":
          description: The character.
          content: {application/json: {schema: {$ref: "#/components/schemas/Character"}}}
        default: *problem
    patch:
      operationId: renameCharacter
      summary: Rename a character
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {$ref: "#/components/schemas/Name"}
      responses: *character
    delete:
      operationId: deleteCharacter
      summary: Delete a character, which can be restored for 30 days
      responses: *done
  /characters/{id}/restore:
    parameters: *id
    post:
      operationId: restoreCharacter
      summary: Restore a deleted character
      responses: *character
  /characters/{id}/unstick:
    parameters: *id
    post:
      operationId: unstickCharacter
      summary: Move a character to its zone's spawn point
      responses:
        "200":
          description: "`queued` if the game server has not answered within 3 s."
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {type: string, enum: [done, queued]}
        default: *problem
  /characters/{id}/play:
    parameters: *id
    post:
      operationId: play
      summary: Get a play token, good once for five minutes
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                previous_token:
                  type: string
                  description: >-
                    The client's newest token or ticket, however old. Send it whenever the player has not just
                    asked to play. If another client has joined as the character since, the call fails with
                    409 and the code `replaced`.
      responses: &pass
        "200":
          description: The play reply.
          content: {application/json: {schema: {$ref: "#/components/schemas/PlayReply"}}}
        default: *problem
  /resume:
    post:
      operationId: resume
      summary: Find out where a resume ticket can be used
      description: For a client whose game server is gone. It does not spend the ticket.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ticket]
              properties:
                ticket: {type: string}
      responses: *pass
  /socket:
    get:
      operationId: openSocket
      summary: Open a WebSocket to a game node, through the portal
      description: For a client that cannot reach or trust the game port, as in a browser. The join follows as on that port.
      security: []
      parameters:
        - {name: host, in: query, required: true, description: "As in the play reply, a redirect or a hand-over.", schema: {type: string}}
        - {name: port, in: query, required: true, schema: {type: integer}}
      responses:
        "101": {description: The WebSocket is open.}
        default: *problem
  /news:
    get:
      operationId: listNews
      summary: The news, newest first
      security: []
      parameters:
        - $ref: "#/components/parameters/Search"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Post"}}
                  next_cursor: {type: string}
        default: *problem
  /news/{id}:
    get:
      operationId: getPost
      summary: One post
      security: []
      parameters: [{name: id, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}]
      responses:
        "200":
          description: Here it is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Post"}}}
        default: *problem
  /content:
    get:
      operationId: getContent
      summary: Get the part of the content that clients need
      security: []
      responses:
        "200":
          description: The content. Its hash is also the ETag.
          content:
            application/json:
              schema:
                type: object
                required: [hash]
                additionalProperties: true
                properties:
                  hash: {type: string}
        "304": {description: If-None-Match has the current hash.}
  /levels/{hash}:
    get:
      operationId: getLevel
      summary: Get a level file
      security: []
      parameters:
        - {name: hash, in: path, required: true, description: A zone's level_hash in the content., schema: {type: string}}
      responses:
        "200":
          description: The file, which may be cached for ever.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        default: *problem
  /worlds:
    get:
      operationId: listWorlds
      summary: List the worlds with their population
      security: []
      parameters: [*search, *cursor, *limit]
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/World"}}
                  next_cursor: {type: string}
        default: *problem
  /rankings:
    get:
      operationId: listRankings
      summary: List a world's best 1,000 characters
      security: []
      parameters:
        - {name: world, in: query, schema: {type: string}}
        - {name: by, in: query, description: "A stat's id. By default the level, or else the game's first stat.", schema: {type: string}}
        - *search
        - *cursor
        - *limit
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [world, items]
                properties:
                  world: {type: string}
                  by: {type: string}
                  items: {type: array, items: {$ref: "#/components/schemas/Rank"}}
                  next_cursor: {type: string}
        default: *problem
  /status:
    get:
      operationId: getStatus
      summary: Read each world's state and 60 days of uptime
      security: []
      responses:
        "200":
          description: The status.
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: *problem
components:
  schemas:
    Post:
      type: object
      required: [id, title, text, summary, html, url, published_at]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        title: {type: string}
        text: {type: string, description: Markdown.}
        summary: {type: string, description: The first paragraph as plain text.}
        html: {type: string, description: "The text as HTML, with no script. Its addresses may be relative to the portal."}
        url: {type: string, description: The post's page on the portal.}
        published_at: {type: string, format: date-time}
    Name:
      type: string
      maxLength: 24
      description: "Letters of one script, digits and _ - . ' with no spaces."
    Character:
      type: object
      required: [id, name, world, look, level, experience, health, online, zone, position, placed, created_at]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        name: {type: string}
        world: {type: string}
        look: {type: integer}
        level: {type: integer}
        experience: {type: integer, format: int64}
        health: {type: integer}
        choices: {type: object, additionalProperties: {type: string}, description: Its option of each choice.}
        stats:
          type: object
          description: Its attributes and resources by id, as last saved and without effects. Only a resource has `max`.
          additionalProperties: {type: object, required: [value], properties: {value: {type: number}, max: {type: number}}}
        online: {type: boolean}
        zone: {type: string}
        position:
          type: object
          description: In metres, as last saved. `y` is the height.
          required: [x, y, z]
          properties: {x: {type: number}, y: {type: number}, z: {type: number}}
        placed: {type: boolean, description: "If false, the position means nothing: it will enter at the spawn point."}
        created_at: {type: string, format: date-time}
        played_at: {type: string, format: date-time}
        restore_by: {type: string, format: date-time, description: Only on a deleted character.}
        gold: {type: integer, format: int64, description: Not in lists.}
        bag:
          type: array
          description: Not in lists.
          items:
            type: object
            required: [id, name, count]
            properties: {id: {type: string}, name: {type: string}, count: {type: integer, format: int64}}
        uniques:
          type: array
          description: The unique items that it carries, if any, which `bag` does not count. Not in lists.
          items:
            type: object
            required: [id, item, name, properties]
            properties: {id: {type: string}, item: {type: string}, name: {type: string}, properties: {type: object, additionalProperties: true}}
    PlayReply:
      type: object
      required: [token, host, port, expires_at]
      properties:
        token: {type: string}
        host: {type: string}
        port: {type: integer}
        expires_at: {type: string, format: date-time}
        certificate: {type: string, description: "The DTLS certificate to pin, as PEM."}
        server_name: {type: string, description: The name in that certificate.}
    World:
      type: object
      required: [name, online, players, capacity, queued]
      properties: &world
        name: {type: string}
        online: {type: boolean, description: "Whether players can join: a node serves it, and there is no maintenance."}
        maintenance: {type: boolean}
        players: {type: integer}
        capacity: {type: integer}
        queued: {type: integer}
    Rank:
      type: object
      required: [rank, name, level, experience, online]
      properties:
        rank: {type: integer}
        name: {type: string}
        level: {type: integer}
        experience: {type: integer, format: int64}
        online: {type: boolean}
        value: {type: number, description: "That of the stat which the ranking is by, or a resource's maximum."}
    Choice:
      type: object
      required: [id, name, options, default]
      properties:
        id: {type: string}
        name: {type: string}
        default: {type: string, description: Empty if a character may have no option.}
        options:
          type: array
          items:
            type: object
            required: [id, name, description, color]
            properties: {id: {type: string}, name: {type: string}, description: {type: string}, color: {type: string}}
    Status:
      type: object
      required: [maintenance, worlds]
      properties:
        maintenance: {type: boolean}
        message: {type: string, description: What the staff say of the maintenance.}
        worlds:
          type: array
          items:
            type: object
            required: [name, online, days]
            properties:
              <<: *world
              uptime: &uptime {type: number, minimum: 0, maximum: 1, description: Absent before the world first ran.}
              days:
                type: array
                items:
                  type: object
                  required: [date]
                  properties: {date: {type: string, format: date}, uptime: *uptime}
