-- What is for sale is in the vault market.listing:ID.
CREATE TABLE market_listings (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    world      text NOT NULL,
    -- Null only if the seller was deleted while this plugin was left out of the server.
    seller_id  bigint REFERENCES characters ON DELETE SET NULL,
    account_id bigint NOT NULL,
    item       text NOT NULL,
    unique_id  bigint,
    count      bigint NOT NULL CHECK (count > 0),
    -- For one item.
    price      bigint NOT NULL CHECK (price > 0),
    -- What the market keeps of the total, as the seller was told it.
    fee        bigint NOT NULL CHECK (fee >= 0),
    expires_at timestamptz NOT NULL
);

-- Each order, for a whole world and for one item.
CREATE INDEX market_listings_by_age ON market_listings (world, id);
CREATE INDEX market_listings_by_price ON market_listings (world, price, id);
CREATE INDEX market_listings_of_item_by_age ON market_listings (world, item, id);
CREATE INDEX market_listings_of_item_by_price ON market_listings (world, item, price, id);
CREATE INDEX market_listings_by_seller ON market_listings (seller_id, id);
CREATE INDEX market_listings_by_expiry ON market_listings (expires_at);

-- An item's sales on one day, in UTC.
CREATE TABLE market_prices (
    world text NOT NULL,
    item  text NOT NULL,
    day   date NOT NULL,
    count bigint NOT NULL,
    gold  bigint NOT NULL,
    low   bigint NOT NULL,
    high  bigint NOT NULL,
    PRIMARY KEY (world, item, day)
);
