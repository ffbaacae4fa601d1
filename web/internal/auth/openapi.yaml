# What both ports' documents have. Each port's own file is laid over it.
openapi: 3.0.3
servers:
  - url: /api/v1
security:
  - bearer: []
paths:
  /openapi.json:
    get:
      operationId: getOpenAPI
      summary: This document
      security: []
      responses:
        "200":
          description: The document.
          content: {application/json: {schema: {type: object}}}
  /sessions:
    post:
      operationId: logIn
      summary: Log in
      description: >-
        The token is good on this port only. An account with two-factor authentication is refused
        with the code `totp_required` until `code` is sent, and a banned one with `banned`.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                username: {type: string, description: "With `password`, or to name the account that a credential's first login makes."}
                password: {type: string, format: password}
                provider: {type: string, description: "On the portal, in place of a password: `guest`, `browser`, or an id from `/login-options`."}
                credential: {type: string, description: The provider's.}
                invitation: {type: string, description: "For a credential's first login, if that is refused with `invitation_required`."}
                code: {type: string, description: "From the authenticator app, or a recovery code."}
      responses:
        "201":
          description: The API token.
          content:
            application/json:
              schema:
                type: object
                required: [token, expires_at]
                properties:
                  token: {type: string}
                  expires_at: {type: string, format: date-time}
        default: &problem {$ref: "#/components/responses/Problem"}
    get:
      operationId: listSessions
      summary: List your browsers and tokens, newest first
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
                  items: {type: array, items: {$ref: "#/components/schemas/Session"}}
                  next_cursor: {type: string}
        default: *problem
    delete:
      operationId: endOtherSessions
      summary: End every session but this one
      responses: &done
        "204": {description: Done.}
        default: *problem
  /sessions/{id}:
    delete:
      operationId: endSession
      summary: End one session
      parameters:
        - {name: id, in: path, required: true, description: "A session's id, or `current`.", schema: {type: string}}
      responses: *done
  /account:
    get:
      operationId: getOwnAccount
      summary: Read your account, with any ban or mute in force
      responses:
        "200":
          description: The account.
          content: {application/json: {schema: {$ref: "#/components/schemas/OwnAccount"}}}
        default: *problem
  /account/email:
    put:
      operationId: changeEmail
      summary: Set or remove your email address
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                current_password: &password {$ref: "#/components/schemas/CurrentPassword"}
                email: {type: string, description: Empty removes it.}
      responses: *done
  /account/email/verification:
    post:
      operationId: requestEmailVerification
      summary: Have the link that verifies your address sent again
      responses: *done
  /account/email/verify:
    post:
      operationId: verifyEmail
      summary: Spend that link's token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token]
              properties:
                token: {type: string}
      responses: *done
  /account/password:
    put:
      operationId: changePassword
      summary: Set or change your password and end your other sessions
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties:
                current_password: *password
                password: {$ref: "#/components/schemas/NewPassword"}
      responses: *done
  /account/totp:
    post:
      operationId: beginTOTP
      summary: Get the key for an authenticator app
      responses:
        "200":
          description: The key, which does nothing until it is confirmed with PUT.
          content:
            application/json:
              schema:
                type: object
                required: [secret, url]
                properties:
                  secret: {type: string}
                  url: {type: string, description: "The otpauth address, for a QR code."}
        default: *problem
    put:
      operationId: enableTOTP
      summary: Turn on two-factor authentication and end your other sessions
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code]
              properties:
                current_password: *password
                code: {type: string}
      responses: &recovery
        "200":
          description: The recovery codes, which are not shown again.
          content:
            application/json:
              schema:
                type: object
                required: [recovery_codes]
                properties:
                  recovery_codes: {type: array, items: {type: string}}
        default: *problem
  /account/totp/disable:
    post:
      operationId: disableTOTP
      summary: Turn off two-factor authentication
      requestBody: {$ref: "#/components/requestBodies/Confirmation"}
      responses: *done
  /account/totp/recovery:
    post:
      operationId: renewRecoveryCodes
      summary: Replace your recovery codes
      requestBody: {$ref: "#/components/requestBodies/Confirmation"}
      responses: *recovery
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    Search: {name: q, in: query, description: Text to look for., schema: {type: string}}
    Cursor: {name: cursor, in: query, description: "The previous page's `next_cursor`.", schema: {type: string}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
  requestBodies:
    Confirmation:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              current_password: *password
  responses:
    Problem:
      description: Why not, as RFC 9457 has it.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    ID:
      type: string
      pattern: "^[0-9]+$"
      description: A 64-bit number, as a string so that no JSON reader rounds it.
    CurrentPassword:
      type: string
      format: password
      description: >-
        Needed if the account has one. If not, the session must be a guest's or less than ten
        minutes old, or the call is refused with `log_in_again`.
    LinkedLogin:
      type: object
      required: [provider, subject, name]
      properties:
        provider: {type: string}
        subject: {type: string, description: "The provider's id for the person. Empty for `password` and `guest`."}
        name: {type: string}
        created_at: {type: string, format: date-time}
        used_at: {type: string, format: date-time}
    NewPassword: {type: string, format: password, minLength: 8, maxLength: 256}
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: A sentence to show to the person.}
        code: {type: string, description: A stable word to branch on.}
        field: {type: string, description: The member of the request at fault.}
    OwnAccount:
      type: object
      required: [id, username, email, role, totp, created_at]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        username: {type: string}
        email: {type: string}
        email_verified: {type: boolean}
        has_password: {type: boolean}
        guest: {type: boolean, description: Set until a guest claims the account.}
        role: {type: string, enum: [player, viewer, moderator, admin]}
        totp: {type: boolean}
        created_at: {type: string, format: date-time}
        ban: {$ref: "#/components/schemas/OwnSanction"}
        mute: {$ref: "#/components/schemas/OwnSanction"}
    OwnSanction:
      type: object
      required: [reason]
      properties:
        reason: {type: string}
        until: {type: string, format: date-time, description: Absent if it is permanent.}
    Session:
      type: object
      required: [id, port, api, current, address, user_agent, created_at, seen_at]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        port: {type: string, enum: [portal, admin]}
        api: {type: boolean, description: "An API token, not a browser."}
        current: {type: boolean}
        address: {type: string}
        user_agent: {type: string}
        created_at: {type: string, format: date-time}
        seen_at: {type: string, format: date-time}
