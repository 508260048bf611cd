import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Asks for forecasts as a BI tool does. Usage: Dashboard URL QUERY */
class Dashboard {
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(arguments[0])) {
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            PreparedStatement query = connection.prepareStatement(arguments[1]);
            query.setFetchSize(2);
            // The driver prepares on the server from the fifth run, which plans generically five later.
            for (int horizon = 1; horizon <= 12; horizon++) {
                query.setInt(1, horizon);
                query.setArray(2, connection.createArrayOf("int4", new Integer[] {0, 1, 1}));
                query.setString(3, "log");
                query.setDouble(4, 0.8);
                query.setDate(5, Date.valueOf("1955-01-01"));
                ResultSet rows = query.executeQuery();
                while (rows.next()) {
                    System.out.println(rows.getDate("ts") + " " + rows.getDouble("upper"));
                }
            }
            ResultSet functions = connection.getMetaData().getFunctions(null, "public", "forecast");
            functions.next();
            System.out.println(functions.getString("REMARKS"));
        }
    }
}
