# frozen_string_literal: true

require_relative 'hooks'

# Opens and ends sessions, and keeps the adapter's own errors away from the suite.
module FlakewardAdapter
  KNOWN_VERSIONS = /\A3\.([6-9]|\d\d)\./.freeze

  # Taken before a suite can replace it.
  SLEEP = Kernel.method(:sleep)

  # Few runs need all of these, and none before its spec files are loaded.
  autoload :Answers, File.join(__dir__, 'answers.rb')
  autoload :Attempts, File.join(__dir__, 'attempts.rb')
  autoload :Errors, File.join(__dir__, 'errors.rb')
  autoload :Names, File.join(__dir__, 'names.rb')
  autoload :Plan, File.join(__dir__, 'plan.rb')
  autoload :Session, File.join(__dir__, 'session.rb')
  autoload :Stream, File.join(__dir__, 'stream.rb')
  autoload :Text, File.join(__dir__, 'text.rb')

  class << self
    # @return [Names]
    def names
      @names ||= Names.new
    end

    # @param group [Class]
    # @return [String] the spec file, which for a shared example is the one that includes it
    def file(group)
      group.parent_groups.last.metadata[:absolute_file_path]
    end

    # @param folder [String]
    # @return [void]
    def attach(folder)
      @folder = folder
      @names = @session = nil
      version = RSpec::Core::Version::STRING
      raise "RSpec #{version} is not a version that it knows, 3.6 to 3.x" unless KNOWN_VERSIONS.match?(version)

      prepare_rerun
      hide_from_coverage
      Hooks.install
    rescue StandardError, LoadError => e
      give_up(e)
    end

    # @param reporter [RSpec::Core::Reporter]
    # @return [void]
    def open_session(reporter)
      return if @session || !@folder || RSpec.configuration.dry_run?

      # A spec file may have started SimpleCov by now.
      hide_from_coverage
      @session = Session.new(Stream.new(@folder), reporter)
    rescue StandardError, LoadError => e
      give_up(e)
    end

    # Yields the reporter's session, unless the reporter belongs to a run within an example.
    # @param reporter [Object]
    # @yieldparam session [Session]
    # @return [Object, nil] the block's value
    def with_session(reporter)
      yield @session if @session&.reporter.equal?(reporter)
    rescue StandardError, LoadError => e
      give_up(e)
    end

    # @param reporter [RSpec::Core::Reporter]
    # @return [void]
    def end_session(reporter)
      with_session(reporter) do |session|
        session.finish
        @session = nil
      end
    end

    private

    # @return [void]
    def prepare_rerun
      selection = File.join(@folder, 'select.json')
      return unless File.exist?(selection)

      require_relative 'rerun'
      Rerun.attach(File.binread(selection))
    end

    # SimpleCov leaves these files out only while they are outside the project, and its filters are the usual ones.
    # @return [void]
    def hide_from_coverage
      return unless defined?(SimpleCov::BlockFilter)

      folder = File.dirname(__dir__)
      SimpleCov.filters << SimpleCov::BlockFilter.new(->(source) { source.filename.start_with?(folder) })
    end

    # @param error [Exception]
    # @return [nil]
    def give_up(error)
      stream = @session ? @session.stream : Stream.new(@folder)
      stream.close(Text.object(type: 'fault', message: error.message))
      nil
    rescue StandardError, LoadError
      # flakeward has gone, or takes the missing end for a crash.
      nil
    ensure
      @folder = @session = nil
    end
  end
end
