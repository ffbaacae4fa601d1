# Laid over openapi.yaml, on the portal only.
paths:
  /login-options:
    get:
      operationId: getLoginOptions
      summary: What a login screen can offer
      security: []
      responses:
        "200":
          description: The ways in, beside a password.
          content:
            application/json:
              schema:
                type: object
                required: [registration, guests, providers]
                properties:
                  registration: {type: string, enum: [open, invitation, closed]}
                  guests: {type: boolean, description: Whether a new guest can be made.}
                  providers:
                    type: array
                    items:
                      type: object
                      required: [id, name, browser, credential]
                      properties:
                        id: {type: string}
                        name: {type: string}
                        browser: {type: boolean, description: It works through a browser.}
                        credential: {type: boolean, description: It takes a credential.}
        default: &problem {$ref: "#/components/responses/Problem"}
  /guests:
    post:
      operationId: createGuest
      summary: Make a guest, and log in as it
      description: Refused with `guests_off`, `registration_closed`, `invitation_required` or `wrong_invitation`.
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                invitation: {type: string}
      responses:
        "201":
          description: The API token, and the credential to keep.
          content:
            application/json:
              schema:
                type: object
                required: [token, expires_at, credential]
                properties:
                  token: {type: string}
                  expires_at: {type: string, format: date-time}
                  credential: {type: string, description: "For `POST /sessions`, with the provider `guest`. It is not given again."}
        default: *problem
  /account/claim:
    post:
      operationId: claimAccount
      summary: Make a guest's account a full one
      description: It keeps all that it has, and its sessions. The guest's credential stops working.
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
      responses:
        "200":
          description: The account.
          content: {application/json: {schema: {$ref: "#/components/schemas/OwnAccount"}}}
        default: *problem
  /account/logins:
    get:
      operationId: listOwnLogins
      summary: List your ways to log in
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/LinkedLogin"}}
        default: *problem
    post:
      operationId: linkLogin
      summary: Add a way to log in
      description: This claims a guest's account. A login that another account has is refused with `login_taken`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [provider, credential]
              properties:
                current_password: {$ref: "#/components/schemas/CurrentPassword"}
                provider: {type: string}
                credential: {type: string}
      responses: &done
        "204": {description: Done.}
        default: *problem
  /account/logins/{provider}/unlink:
    post:
      operationId: unlinkLogin
      summary: Remove a way to log in, and end your other sessions
      description: The only one is refused with `last_login`.
      parameters:
        - {name: provider, in: path, required: true, description: "A provider's id, or `password`.", schema: {type: string}}
      requestBody: {$ref: "#/components/requestBodies/Confirmation"}
      responses: *done
