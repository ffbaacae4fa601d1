package postgres

import (
	"fmt"
	"regexp"
	"strings"
)

var createRelation = regexp.MustCompile(`(?m)^CREATE [A-Z ]*(?:TABLE|VIEW|SEQUENCE) (\w+)`)

// Relations returns the names of the tables and views that the migrations up to a
// version make, which tells them from a studio's own in the same schema.
func Relations(upTo int64) []string {
	names := []string{"goose_db_version"}
	for version, text := range migrations() {
		if version > upTo {
			break
		}
		for _, match := range createRelation.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

// protectOwn is [revokeDefaultGrants] for the [Relations] of a version.
func protectOwn(version int64) string {
	return revokeDefaultGrants(fmt.Sprintf("SELECT unnest('{%s}'::text[])", strings.Join(Relations(version), ",")))
}

// revokeDefaultGrants returns a statement that takes the relations which a query names,
// and their sequences, away from PUBLIC and from each role to which the host grants
// new tables. Supabase does so for the role of anonymous HTTP requests. A studio's
// other tables, and what it has granted to other roles, stay as they are.
//
// It is not a migration, because the host may grant them again, and not in
// db/queries, because REVOKE takes no parameters.
func revokeDefaultGrants(names string) string {
	return fmt.Sprintf(`DO $$
DECLARE granted record;
BEGIN
    FOR granted IN
        WITH named AS (SELECT to_regclass(quote_ident(name))::oid AS oid FROM (%s) AS names (name))
        SELECT DISTINCT c.oid::regclass AS relation,
               CASE acl.grantee WHEN 0 THEN 'PUBLIC' ELSE acl.grantee::regrole::text END AS grantee
        FROM pg_class c, aclexplode(c.relacl) AS acl
        WHERE c.oid IN (
                SELECT oid FROM named
                UNION SELECT d.objid FROM pg_depend d JOIN named ON named.oid = d.refobjid
                WHERE d.classid = 'pg_class'::regclass AND d.refclassid = 'pg_class'::regclass)
          AND pg_has_role(c.relowner, 'USAGE')
          AND acl.grantee <> c.relowner AND pg_get_userbyid(acl.grantee) <> current_user
          AND (acl.grantee = 0 OR acl.grantee IN (
                SELECT (aclexplode(defaclacl)).grantee FROM pg_default_acl
                WHERE defaclnamespace IN (0, c.relnamespace) AND defaclobjtype IN ('r', 'S')))
    LOOP
        EXECUTE format('REVOKE ALL ON %%s FROM %%s CASCADE', granted.relation, granted.grantee);
    END LOOP;
END $$`, names)
}
